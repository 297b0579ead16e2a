package mpi;

import static mpi.DatatypeTest.ints;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mpi.datatype.Combiner;
import mpi.datatype.Contents;
import mpi.datatype.Envelope;
import mpi.junit.MpiTest;

class DecodingTest {
    private static final int REACH = 1 << 16;

    @MpiTest(ranks = 1)
    void contentsKeepEmptyMembersAndTheSignificantViewDropsThem() {
        Datatype nothing = Datatype.createContiguous(0, MPI.INT);
        Datatype[] types = {MPI.INT, MPI.FLOAT, nothing, MPI.DOUBLE};
        Datatype type = Datatype.createStruct(ints(1, 0, 5, 2), ints(0, 99, 77, 8), types);
        assertEquals(Optional.empty(), nothing.getSignificantContents());
        nothing.free();
        assertEquals(new Envelope(Combiner.STRUCT, 5, 4, 4), type.getEnvelope());

        var all = (Contents.Struct<Datatype>) type.getContents();
        assertArrayEquals(new long[] {1, 0, 5, 2}, all.blockLengths());
        assertArrayEquals(new long[] {0, 99, 77, 8}, all.displacements());
        assertSame(MPI.FLOAT, all.types().get(1));
        assertEquals(new Contents.Contiguous<>(0, MPI.INT), all.types().get(2).getContents());

        var significant =
                (Contents.Struct<Datatype>) type.getSignificantContents().orElseThrow();
        assertArrayEquals(new long[] {1, 2}, significant.blockLengths());
        assertArrayEquals(new long[] {0, 8}, significant.displacements());
        assertEquals(List.of(MPI.INT, MPI.DOUBLE), significant.types());
    }

    @MpiTest(ranks = 1)
    void envelopesCountAsInC() {
        int[] two = ints(1, 1);
        Datatype old = MPI.INT;
        assertEnvelope(old, Combiner.NAMED, 0, 0, 0);
        assertEnvelope(old.dup(), Combiner.DUP, 0, 0, 1);
        assertEnvelope(Datatype.createContiguous(0, old), Combiner.CONTIGUOUS, 1, 0, 1);
        assertEnvelope(Datatype.createVector(1, 1, 1, old), Combiner.VECTOR, 3, 0, 1);
        assertEnvelope(Datatype.createHVector(1, 1, 1, old), Combiner.HVECTOR, 2, 1, 1);
        assertEnvelope(Datatype.createIndexed(two, two, old), Combiner.INDEXED, 5, 0, 1);
        assertEnvelope(Datatype.createHIndexed(two, two, old), Combiner.HINDEXED, 3, 2, 1);
        assertEnvelope(Datatype.createIndexedBlock(1, two, old), Combiner.INDEXED_BLOCK, 4, 0, 1);
        assertEnvelope(Datatype.createHIndexedBlock(1, two, old), Combiner.HINDEXED_BLOCK, 2, 2, 1);
        assertEnvelope(Datatype.createStruct(ints(), ints(), new Datatype[0]), Combiner.STRUCT, 1, 0, 0);
        assertEnvelope(Datatype.createSubarray(two, two, ints(0, 0), 0, old), Combiner.SUBARRAY, 8, 0, 1);
        assertEnvelope(Datatype.createDarray(1, 0, two, two, two, two, 0, old), Combiner.DARRAY, 12, 0, 1);
        assertEnvelope(Datatype.createF90Real(1, 1), Combiner.F90_REAL, 2, 0, 0);
        assertEnvelope(Datatype.createF90Complex(1, 1), Combiner.F90_COMPLEX, 2, 0, 0);
        assertEnvelope(Datatype.createF90Integer(1), Combiner.F90_INTEGER, 1, 0, 0);
        assertEnvelope(Datatype.createResized(old, 0, 1), Combiner.RESIZED, 0, 2, 1);
    }

    private static void assertEnvelope(Datatype type, Combiner combiner, int integers, int addresses, int types) {
        assertEquals(new Envelope(combiner, integers, addresses, types), type.getEnvelope());
    }

    @MpiTest(ranks = 1)
    void toStringShowsTheTree() {
        Datatype column = Datatype.createVector(2, 1, 3, MPI.INT);
        Datatype[] types = {column, MPI.BYTE, column};
        assertEquals(
                """
                struct(blockLengths=[1, 0, 1], displacementBytes=[0, 5, 4]): size 16, lb 0, extent 20
                  vector(count=2, blockLength=1, stride=3): size 8, lb 0, extent 16
                    INT
                  BYTE
                  the type of line 2""", Datatype.createStruct(ints(1, 0, 1), ints(0, 5, 4), types).toString());
    }

    @MpiTest(ranks = 1)
    void aTypeRebuiltFromEitherViewIsTheSame() {
        Random random = new Random(71);
        byte[] memory = new byte[2 * REACH];
        random.nextBytes(memory);
        Set<Combiner> seen = EnumSet.noneOf(Combiner.class);
        for (int i = 0; i < 600; i++) {
            Datatype type = draw(random, random.nextInt(4));
            seen.add(type.getEnvelope().combiner());
            Datatype exact = rebuildExactly(type);
            assertEquals(type.toString(), exact.toString());
            assertAlike(type, exact, memory);
            assertAlike(type, rebuildSignificant(type), memory);
        }
        assertEquals(EnumSet.allOf(Combiner.class), seen);
    }

    /** Over random memory, equal external32 bytes mean equal displacements and equal widths. */
    private static void assertAlike(Datatype expected, Datatype actual, byte[] memory) {
        assertEquals(measures(expected), measures(actual), expected::toString);
        assertArrayEquals(external(expected, memory), external(actual, memory), expected::toString);
    }

    private static List<Long> measures(Datatype t) {
        return List.of(
                t.getSizeBytes(), t.getLbBytes(), t.getExtentBytes(), t.getTrueLbBytes(), t.getTrueExtentBytes());
    }

    private static byte[] external(Datatype type, byte[] memory) {
        type.commit();
        byte[] packed = new byte[Datatype.packExternalSize("external32", 2, type)];
        Datatype.packExternal("external32", MPI.slice(memory, REACH), 2, type, packed, 0);
        return packed;
    }

    private static Datatype rebuildExactly(Datatype type) {
        return build(type.getContents(), DecodingTest::rebuildExactly);
    }

    private static Datatype rebuildSignificant(Datatype type) {
        Optional<Contents<Datatype>> view = type.getSignificantContents();
        if (view.orElse(null) instanceof Contents.Struct<Datatype>(var lengths, var _, var types)) {
            for (int i = 0; i < lengths.length; i++) {
                assertTrue(
                        lengths[i] > 0 && types.get(i).getSignificantContents().isPresent());
            }
        }
        return view.map(contents -> build(contents, DecodingTest::rebuildSignificant))
                .orElseGet(() -> Datatype.createContiguous(0, MPI.BYTE));
    }

    private static Datatype build(Contents<Datatype> contents, UnaryOperator<Datatype> inner) {
        return switch (contents) {
            case Contents.Named(var type) -> type;
            case Contents.Dup(var old) -> inner.apply(old).dup();
            case Contents.Contiguous(var count, var old) -> Datatype.createContiguous(count, inner.apply(old));
            case Contents.Vector(var count, var length, var stride, var old) ->
                Datatype.createVector(count, length, stride, inner.apply(old));
            case Contents.HVector(var count, var length, var stride, var old) ->
                Datatype.createHVector(count, length, stride, inner.apply(old));
            case Contents.Indexed(var lengths, var places, var old) ->
                Datatype.createIndexed(lengths, places, inner.apply(old));
            case Contents.HIndexed(var lengths, var places, var old) ->
                Datatype.createHIndexed(lengths, places, inner.apply(old));
            case Contents.IndexedBlock(var length, var places, var old) ->
                Datatype.createIndexedBlock(length, places, inner.apply(old));
            case Contents.HIndexedBlock(var length, var places, var old) ->
                Datatype.createHIndexedBlock(length, places, inner.apply(old));
            case Contents.Struct(var lengths, var places, var types) ->
                Datatype.createStruct(lengths, places, types.stream().map(inner).toArray(Datatype[]::new));
            case Contents.Subarray<Datatype> s ->
                Datatype.createSubarray(s.sizes(), s.subsizes(), s.starts(), s.order(), inner.apply(s.oldType()));
            case Contents.Darray<Datatype> d ->
                Datatype.createDarray(
                        d.size(),
                        d.rank(),
                        d.gsizes(),
                        d.distribs(),
                        d.dargs(),
                        d.psizes(),
                        d.order(),
                        inner.apply(d.oldType()));
            case Contents.F90Real(var precision, var range) -> Datatype.createF90Real(precision, range);
            case Contents.F90Complex(var precision, var range) -> Datatype.createF90Complex(precision, range);
            case Contents.F90Integer(var range) -> Datatype.createF90Integer(range);
            case Contents.Resized(var old, var lb, var extent) -> Datatype.createResized(inner.apply(old), lb, extent);
        };
    }

    private static Datatype draw(Random random, int depth) {
        if (depth == 0) {
            List<Datatype> leaves = List.of(
                    MPI.BYTE,
                    MPI.INT,
                    MPI.SHORT_INT,
                    Datatype.createF90Integer(3),
                    Datatype.createF90Real(7, MPI.UNDEFINED),
                    Datatype.createF90Complex(2, 3));
            return leaves.get(random.nextInt(leaves.size()));
        }
        Datatype old = draw(random, depth - 1);
        int count = random.nextInt(4);
        int length = random.nextInt(3);
        int stride = random.nextInt(-4, 5);
        int order = random.nextInt(2);
        int[] lengths = random.ints(count, 0, 3).toArray();
        int[] places = random.ints(count, -5, 6).toArray();
        return switch (random.nextInt(13)) {
            case 0 -> Datatype.createContiguous(count, old);
            case 1 -> Datatype.createVector(count, length, stride, old);
            case 2 -> Datatype.createHVector(count, length, stride, old);
            case 3 -> Datatype.createIndexed(lengths, places, old);
            case 4 -> Datatype.createHIndexed(lengths, places, old);
            case 5 -> Datatype.createIndexedBlock(length, places, old);
            case 6 -> Datatype.createHIndexedBlock(length, places, old);
            case 7 -> Datatype.createResized(old, count - 1, stride);
            case 8 -> old.dup();
            case 9 -> Datatype.createSubarray(ints(3, 2), ints(length, 1), ints(1, 0), order, old);
            case 10 -> Datatype.createDarray(4, count, ints(2, 5), ints(0, 1), ints(-1, 2), ints(2, 2), order, old);
            default ->
                Datatype.createStruct(
                        lengths,
                        places,
                        Stream.generate(() -> draw(random, depth - 1))
                                .limit(count)
                                .toArray(Datatype[]::new));
        };
    }

    @MpiTest(ranks = 1)
    void aFortranTypeComesBackAsTheSameHandle() {
        Datatype real = Datatype.createF90Real(7, 1);
        assertSame(
                real,
                assertInstanceOf(Contents.Dup.class, real.dup().getContents()).oldType());
    }
}
