package mpi;

import dev.verba.datatype.Plan;
import dev.verba.engine.collective.Operand;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Checks and opens buffers that hold one block for each rank or neighbour. The argument arrays are not kept. */
final class Rows {
    private Rows() {}

    /** Opens blocks of {@code count} items each, side by side. */
    static void openEqual(
            Operand row, int blocks, @Nullable Object buffer, long count, Datatype type, boolean writing) {
        row.whole().open(buffer, count < 0 ? count : Math.multiplyExact(count, blocks), Datatype.planOf(type), writing);
        row.cutInto(blocks);
    }

    /** Opens blocks at displacements in extents of the type. */
    static void openRagged(
            Operand row,
            int blocks,
            @Nullable Object buffer,
            int[] counts,
            int[] displacements,
            Datatype type,
            boolean writing) {
        Plan plan = Datatype.planOf(type);
        requireCounts(counts, blocks);
        requireOneEach(displacements, blocks, "displacements", MPI.ERR_ARG);
        row.makeRagged(blocks);
        for (int i = 0; i < blocks; i++) {
            long bytes = displacements[i] * plan.extent();
            if (counts[i] > 0 && Math.multiplyHigh(displacements[i], plan.extent()) != bytes >> (Long.SIZE - 1)) {
                throw new Mistake(
                        MPI.ERR_ARG,
                        "Displacement " + i + ", " + displacements[i] + " extents of " + plan.extent()
                                + " bytes, overflows 64 bits. Give displacements in items, not in bytes.");
            }
            row.block(i).openAt(buffer, bytes, counts[i], plan, writing);
        }
    }

    /** Opens blocks that each have their own type, at displacements in bytes. An empty block's type is not looked at. */
    static void openMixed(
            Operand row,
            int blocks,
            @Nullable Object buffer,
            int[] counts,
            int[] displacements,
            Datatype[] types,
            boolean writing) {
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

    /** Opens blocks of these counts, side by side, and also their whole. */
    static void openPacked(Operand row, int blocks, @Nullable Object buffer, int[] counts, Plan plan, boolean writing) {
        requireCounts(counts, blocks);
        long total = 0;
        for (int i = 0; i < blocks; i++) {
            total += counts[i];
        }
        row.whole().open(buffer, total, plan, writing);
        row.makeRagged(blocks);
        long before = 0;
        for (int i = 0; i < blocks; i++) {
            row.block(i).openRange(row.whole(), before * plan.size(), counts[i] * plan.size());
            before += counts[i];
        }
    }

    private static void requireCounts(int[] counts, int blocks) {
        requireOneEach(counts, blocks, "counts", MPI.ERR_COUNT);
        for (int i = 0; i < blocks; i++) {
            if (counts[i] < 0) {
                throw new Mistake(MPI.ERR_COUNT, "The count of block " + i + " is " + counts[i] + ". Use 0 or more.");
            }
        }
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
