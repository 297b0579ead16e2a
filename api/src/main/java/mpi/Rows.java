package mpi;

import dev.verba.datatype.Plan;
import dev.verba.engine.collective.Operand;
import dev.verba.engine.error.Mistake;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks and opens buffers that hold one block for each rank or neighbour. The argument arrays are not kept. */
final class Rows {
    private Rows() {}

    /** Opens blocks of {@code count} items each, side by side. */
    static void openEqual(
            Operand row, int blocks, @Nullable Object buffer, long offset, long count, Datatype type, boolean writing) {
        long total = count < 0 ? count : Math.multiplyExact(count, blocks);
        row.whole().openAt(buffer, offset, total, Datatype.planOf(type, total), writing);
        row.cutInto(blocks);
    }

    /** Opens blocks of these counts, side by side, and also their whole. */
    static void openPacked(
            Operand row, int blocks, @Nullable Object buffer, long offset, long[] counts, Plan plan, boolean writing) {
        row.whole().openAt(buffer, offset, total(counts, blocks), plan, writing);
        row.makeRagged(blocks);
        long before = 0;
        for (int i = 0; i < blocks; i++) {
            row.block(i).openRange(row.whole(), before * plan.size(), counts[i] * plan.size());
            before += counts[i];
        }
    }

    /** {@return blocks at displacements in extents of the type} */
    static Row ragged(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {
        return new Ragged(new Span(buffer, 0, 0, type), false, counts, displacements);
    }

    /** {@return blocks at displacements in items, which must lie within the span} */
    static Row ragged(@Nullable Span span, long @Nullable [] counts, long @Nullable [] displacements) {
        return new Ragged(span, true, counts, displacements);
    }

    /** {@return blocks that each have their own type, at displacements in bytes} An empty one's type is not looked at. */
    static Row mixed(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        return new Mixed(buffer, counts, displacements, types);
    }

    /** {@return blocks that are each a span} */
    static Row separate(Span[] spans) {
        return new Separate(spans);
    }

    /** Its counts and displacements are the caller's own arrays, of either {@code int}s or {@code long}s. */
    private record Ragged(
            @Nullable Span span,
            boolean bounded,
            @Nullable Object counts,
            @Nullable Object displacements) implements Row {
        @Override
        public void open(Operand row, int blocks, boolean writing) {
            Plan plan = Datatype.planOf(Spans.type(span), requireCounts(counts, blocks));
            requireOneEach(displacements, blocks, "displacements", MPI.ERR_ARG);
            row.makeRagged(blocks);
            for (int i = 0; i < blocks; i++) {
                long length = at(counts, i);
                long bytes = length == 0 ? 0 : startOf(i, at(displacements, i), length, plan);
                row.block(i).openAt(Spans.memory(span), Spans.offset(span) + bytes, length, plan, writing);
            }
        }

        private long startOf(int block, long place, long length, Plan plan) {
            if (bounded && (place < 0 || length > Spans.count(span) - place)) {
                throw new Mistake(
                        MPI.ERR_BUFFER,
                        "Block " + block + " has " + length + " items from item " + place + ", but the span has "
                                + Spans.count(span) + ". Use a longer span, or other counts and displacements.");
            }
            long bytes = place * plan.extent();
            if (Math.multiplyHigh(place, plan.extent()) != bytes >> (Long.SIZE - 1)) {
                throw new Mistake(
                        MPI.ERR_ARG,
                        "Displacement " + block + ", " + place + " extents of " + plan.extent()
                                + " bytes, overflows 64 bits. Give displacements in items, not in bytes.");
            }
            return bytes;
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Mixed(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) implements Row {
        @Override
        public void open(Operand row, int blocks, boolean writing) {
            requireCounts(counts, blocks);
            requireOneEach(displacements, blocks, "displacements", MPI.ERR_ARG);
            requireOneEach(types, blocks, "datatypes", MPI.ERR_ARG);
            row.makeRagged(blocks);
            for (int i = 0; i < blocks; i++) {
                if (counts[i] > 0) {
                    row.block(i).openAt(buffer, displacements[i], counts[i], Datatype.planOf(types[i]), writing);
                }
            }
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Separate(Span[] spans) implements Row {
        @Override
        public void open(Operand row, int blocks, boolean writing) {
            requireOneEach(spans, blocks, "spans", MPI.ERR_ARG);
            row.makeRagged(blocks);
            for (int i = 0; i < blocks; i++) {
                Spans.open(row.block(i), spans[i], writing);
            }
        }
    }

    static long @Nullable [] widen(int @Nullable [] values) {
        if (values == null) {
            return null;
        }
        long[] wide = new long[values.length];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = values[i];
        }
        return wide;
    }

    /** {@return the sum of the first counts, which have been checked} It stops at the largest {@code long}. */
    static long total(long[] counts, int blocks) {
        long total = 0;
        for (int i = 0; i < blocks; i++) {
            total += Math.min(counts[i], Long.MAX_VALUE - total);
        }
        return total;
    }

    static long[] checkedCounts(long @Nullable [] given, int blocks) {
        requireCounts(given, blocks);
        return given == null ? new long[0] : given;
    }

    /** {@return the largest} */
    private static long requireCounts(@Nullable Object counts, int blocks) {
        requireOneEach(counts, blocks, "counts", MPI.ERR_COUNT);
        long largest = 0;
        for (int i = 0; i < blocks; i++) {
            if (at(counts, i) < 0) {
                throw new Mistake(
                        MPI.ERR_COUNT, "The count of block " + i + " is " + at(counts, i) + ". Use 0 or more.");
            }
            largest = Math.max(largest, at(counts, i));
        }
        return largest;
    }

    private static long at(@Nullable Object numbers, int index) {
        return numbers instanceof int[] narrow ? narrow[index] : ((long[]) Objects.requireNonNull(numbers))[index];
    }

    private static void requireOneEach(@Nullable Object array, int blocks, String name, int errorClass) {
        if (blocks > 0 && (array == null || Array.getLength(array) < blocks)) {
            throw new Mistake(
                    errorClass,
                    "The array of " + name + (array == null ? " is null" : " has length " + Array.getLength(array))
                            + ", but the buffer has " + blocks + " blocks. Give one for each rank or neighbour.");
        }
    }
}
