package dev.verba.datatype;

/**
 * What every derived constructor comes down to: blocks of whole types at displacements, all repeated at a stride. Bounds,
 * compiling and counting read this one form. The arrays are the tree's own.
 */
final class StructMembers {
    final long repeats;
    final long strideBytes;
    /** One for each block, or one for all. */
    private final long[] lengths;

    private final long[] displacements;
    private final long displacementUnit;
    /** One for each block, or one for all. */
    final Type[] types;

    private StructMembers(
            long repeats, long strideBytes, long[] lengths, long[] displacements, long unit, Type[] types) {
        this.repeats = repeats;
        this.strideBytes = strideBytes;
        this.lengths = lengths;
        this.displacements = displacements;
        this.displacementUnit = unit;
        this.types = types;
    }

    static StructMembers strided(long count, long blockLength, long strideBytes, Type type) {
        return new StructMembers(count, strideBytes, new long[] {blockLength}, new long[1], 1, new Type[] {type});
    }

    static StructMembers listed(long[] lengths, long[] displacements, long unitBytes, Type... types) {
        return new StructMembers(1, 0, lengths, displacements, unitBytes, types);
    }

    static StructMembers single(Type type) {
        return strided(1, 1, 0, type);
    }

    /** {@return whether the block adds data or bounds to the type} */
    boolean isSignificant(int block) {
        return repeats > 0 && length(block) > 0 && !type(block).isEmpty();
    }

    int blocks() {
        return displacements.length;
    }

    long length(int block) {
        return lengths[lengths.length == 1 ? 0 : block];
    }

    long displacementBytes(int block) {
        return Math.multiplyExact(displacements[block], displacementUnit);
    }

    Type type(int block) {
        return types[types.length == 1 ? 0 : block];
    }
}
