package dev.verba.datatype;

/**
 * The constructor that made a {@link Type}, with exactly its arguments, empty members included. The arrays belong to the
 * type; {@link Type#tree} hands out copies.
 */
@SuppressWarnings("ArrayRecordComponent") // an index list may have millions of entries
public sealed interface Tree {
    record Predefined(Primitive primitive) implements Tree {}

    record Contiguous(long count, Type type) implements Tree {}

    record Vector(long count, long blockLength, long stride, Type type) implements Tree {}

    record HVector(long count, long blockLength, long strideBytes, Type type) implements Tree {}

    record Indexed(long[] blockLengths, long[] displacements, Type type) implements Tree {}

    record HIndexed(long[] blockLengths, long[] displacementBytes, Type type) implements Tree {}

    record IndexedBlock(long blockLength, long[] displacements, Type type) implements Tree {}

    record HIndexedBlock(long blockLength, long[] displacementBytes, Type type) implements Tree {}

    record Struct(long[] blockLengths, long[] displacementBytes, Type[] types) implements Tree {}

    record Resized(Type type, long lowerBoundBytes, long extentBytes) implements Tree {}

    record Dup(Type type) implements Tree {}

    record Subarray(long[] sizes, long[] subsizes, long[] starts, int order, Type type) implements Tree {}

    record Darray(
            int size,
            int rank,
            long[] sizes,
            long[] distributions,
            long[] blockSizes,
            long[] grid,
            int order,
            Type type)
            implements Tree {}

    record F90Real(int precision, int range) implements Tree {}

    record F90Complex(int precision, int range) implements Tree {}

    record F90Integer(int range) implements Tree {}
}
