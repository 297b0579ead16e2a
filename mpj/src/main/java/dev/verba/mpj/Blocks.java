package dev.verba.mpj;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/** A buffer of a collective that has one block for each rank. Displacements count extents of the datatype. */
final class Blocks {
    final long[] counts;

    /** They count from {@link #origin}, so that none is negative. */
    final long[] displacements;

    private final @Nullable Object buf;
    private final long origin;
    private final Datatype type;
    private final long items;

    private Blocks(@Nullable Object buf, int offset, long[] counts, long[] displacements, Datatype type) {
        long least = 0;
        long end = 0;
        for (int i = 0; i < counts.length; i++) {
            Items.check(buf, offset + displacements[i] * Errors.given(type, "datatype").extent, counts[i], type);
            least = counts[i] > 0 ? Math.min(least, displacements[i]) : least;
            end = counts[i] > 0 ? Math.max(end, displacements[i] + counts[i]) : end;
        }
        for (int i = 0; i < counts.length; i++) {
            displacements[i] -= least;
        }
        this.buf = buf;
        this.origin = offset + least * type.extent;
        this.counts = counts;
        this.displacements = displacements;
        this.type = type;
        this.items = end - least;
    }

    static Blocks equal(int ranks, @Nullable Object buf, int offset, int count, Datatype type) {
        long[] counts = new long[ranks];
        long[] displacements = new long[ranks];
        Arrays.fill(counts, count);
        Arrays.setAll(displacements, i -> (long) i * count);
        return new Blocks(buf, offset, counts, displacements, type);
    }

    static Blocks ragged(int ranks, @Nullable Object buf, int offset, int[] counts, int[] displs, Datatype type) {
        return new Blocks(buf, offset, oneEach(counts, ranks, "counts"), oneEach(displs, ranks, "displacements"), type);
    }

    /** {@return what a rank other than the root has, whose arguments are not looked at} */
    static Blocks none() {
        return new Blocks(null, 0, new long[0], new long[0], MPI.BYTE);
    }

    static long[] oneEach(int[] values, int ranks, String name) {
        if (Errors.given(values, "array of " + name).length < ranks) {
            throw Errors.of(
                    mpi.MPI.ERR_ARG,
                    "The array of " + name + " has length " + values.length + ", but there are " + ranks
                            + " ranks. Give one for each.");
        }
        return Arrays.stream(values, 0, ranks).asLongStream().toArray();
    }

    Span span() {
        var _ = Items.span(buf, origin, 0, type);
        return Items.unchecked(buf, origin, items, type);
    }

    /** {@return each block's objects} */
    List<Object[]> objects() {
        List<Object[]> blocks = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            blocks.add(Items.objects(buf, origin + displacements[i] * type.extent, counts[i], type));
        }
        return blocks;
    }

    /** Puts each rank's objects in its block. This rank's own, if it has any, go there uncopied. */
    void store(Comm comm, @Nullable List<Object @Nullable []> arrived, Object[] own) {
        for (int i = 0; i < counts.length; i++) {
            Object[] objects = i == comm.rank && !comm.inter
                    ? own
                    : Objects.requireNonNull(Objects.requireNonNull(arrived).get(i));
            Items.store(objects, buf, origin + displacements[i] * type.extent, counts[i], type);
        }
    }
}
