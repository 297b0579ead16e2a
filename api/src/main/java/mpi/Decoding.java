package mpi;

import dev.verba.datatype.Tree;
import dev.verba.datatype.Type;
import java.util.Arrays;
import mpi.datatype.Combiner;
import mpi.datatype.Contents;
import mpi.datatype.Envelope;

/** Turns a type's tree into the public records. */
final class Decoding {
    private Decoding() {}

    static Envelope envelope(Tree tree) {
        return switch (tree) {
            case Tree.Predefined _ -> new Envelope(Combiner.NAMED, 0, 0, 0);
            case Tree.Dup _ -> new Envelope(Combiner.DUP, 0, 0, 1);
            case Tree.Contiguous _ -> new Envelope(Combiner.CONTIGUOUS, 1, 0, 1);
            case Tree.Vector _ -> new Envelope(Combiner.VECTOR, 3, 0, 1);
            case Tree.HVector _ -> new Envelope(Combiner.HVECTOR, 2, 1, 1);
            case Tree.Indexed(var lengths, var _, var _) ->
                new Envelope(Combiner.INDEXED, 2L * lengths.length + 1, 0, 1);
            case Tree.HIndexed(var lengths, var _, var _) ->
                new Envelope(Combiner.HINDEXED, lengths.length + 1L, lengths.length, 1);
            case Tree.IndexedBlock(var _, var places, var _) ->
                new Envelope(Combiner.INDEXED_BLOCK, places.length + 2L, 0, 1);
            case Tree.HIndexedBlock(var _, var places, var _) ->
                new Envelope(Combiner.HINDEXED_BLOCK, 2, places.length, 1);
            case Tree.Struct(var _, var _, var types) ->
                new Envelope(Combiner.STRUCT, types.length + 1L, types.length, types.length);
            case Tree.Subarray box -> new Envelope(Combiner.SUBARRAY, 3L * box.sizes().length + 2, 0, 1);
            case Tree.Darray share -> new Envelope(Combiner.DARRAY, 4L * share.sizes().length + 4, 0, 1);
            case Tree.F90Real _ -> new Envelope(Combiner.F90_REAL, 2, 0, 0);
            case Tree.F90Complex _ -> new Envelope(Combiner.F90_COMPLEX, 2, 0, 0);
            case Tree.F90Integer _ -> new Envelope(Combiner.F90_INTEGER, 1, 0, 0);
            case Tree.Resized _ -> new Envelope(Combiner.RESIZED, 0, 2, 1);
        };
    }

    static Contents<Datatype> contents(Tree tree) {
        return switch (tree) {
            case Tree.Predefined t -> new Contents.Named<>(Datatype.predefined(t.primitive()));
            case Tree.Dup t -> new Contents.Dup<>(handle(t.type()));
            case Tree.Contiguous t -> new Contents.Contiguous<>(t.count(), handle(t.type()));
            case Tree.Vector t -> new Contents.Vector<>(t.count(), t.blockLength(), t.stride(), handle(t.type()));
            case Tree.HVector t ->
                new Contents.HVector<>(t.count(), t.blockLength(), t.strideBytes(), handle(t.type()));
            case Tree.Indexed t -> new Contents.Indexed<>(t.blockLengths(), t.displacements(), handle(t.type()));
            case Tree.HIndexed t -> new Contents.HIndexed<>(t.blockLengths(), t.displacementBytes(), handle(t.type()));
            case Tree.IndexedBlock t ->
                new Contents.IndexedBlock<>(t.blockLength(), t.displacements(), handle(t.type()));
            case Tree.HIndexedBlock t ->
                new Contents.HIndexedBlock<>(t.blockLength(), t.displacementBytes(), handle(t.type()));
            case Tree.Struct t ->
                new Contents.Struct<>(
                        t.blockLengths(),
                        t.displacementBytes(),
                        Arrays.stream(t.types()).map(Decoding::handle).toList());
            case Tree.Subarray t ->
                new Contents.Subarray<>(t.sizes(), t.subsizes(), t.starts(), t.order(), handle(t.type()));
            case Tree.Darray t ->
                new Contents.Darray<>(
                        t.size(),
                        t.rank(),
                        t.sizes(),
                        narrow(t.distributions()),
                        narrow(t.blockSizes()),
                        narrow(t.grid()),
                        t.order(),
                        handle(t.type()));
            case Tree.F90Real t -> new Contents.F90Real<>(t.precision(), t.range());
            case Tree.F90Complex t -> new Contents.F90Complex<>(t.precision(), t.range());
            case Tree.F90Integer t -> new Contents.F90Integer<>(t.range());
            case Tree.Resized t -> new Contents.Resized<>(handle(t.type()), t.lowerBoundBytes(), t.extentBytes());
        };
    }

    /** {@return the one handle of a predefined type, or a new and committed one of a derived type} */
    private static Datatype handle(Type type) {
        Tree tree = type.predefinedTree();
        if (tree instanceof Tree.Predefined named) {
            return Datatype.predefined(named.primitive());
        }
        return tree == null
                ? Datatype.committed(type, false)
                : LocalRank.current().predefinedTypes.fortran(type);
    }

    private static int[] narrow(long[] values) {
        return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
    }
}
