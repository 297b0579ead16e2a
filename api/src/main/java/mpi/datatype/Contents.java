package mpi.datatype;

import java.util.List;

/**
 * The constructor that made a datatype, with its arguments in their order and units. The arrays are the caller's to keep.
 *
 * {@snippet :
 * String kind = switch (type.getContents()) {
 *     case Contents.Vector(long count, _, _, Datatype oldType) -> count + " blocks of " + oldType;
 *     default -> "something else";
 * };
 * }
 *
 * @param <T> {@code mpi.Datatype}
 */
@SuppressWarnings("ArrayRecordComponent") // an index list may have millions of entries
public sealed interface Contents<T> {
    /** A constant of {@code MPI}, which no constructor made. */
    record Named<T>(T type) implements Contents<T> {}

    /** From {@code dup} or {@code clone}. */
    record Dup<T>(T oldType) implements Contents<T> {}

    /** From {@code createContiguous}. */
    record Contiguous<T>(long count, T oldType) implements Contents<T> {}

    /** From {@code createVector}. The stride is in items. */
    record Vector<T>(long count, long blockLength, long stride, T oldType) implements Contents<T> {}

    /** From {@code createHVector}. The stride is in bytes. */
    record HVector<T>(long count, long blockLength, long stride, T oldType) implements Contents<T> {}

    /** From {@code createIndexed}. The displacements are in items. */
    record Indexed<T>(long[] blockLengths, long[] displacements, T oldType) implements Contents<T> {}

    /** From {@code createHIndexed}. The displacements are in bytes. */
    record HIndexed<T>(long[] blockLengths, long[] displacements, T oldType) implements Contents<T> {}

    /** From {@code createIndexedBlock}. The displacements are in items. */
    record IndexedBlock<T>(long blockLength, long[] displacements, T oldType) implements Contents<T> {}

    /** From {@code createHIndexedBlock}. The displacements are in bytes. */
    record HIndexedBlock<T>(long blockLength, long[] displacements, T oldType) implements Contents<T> {}

    /** From {@code createStruct}. The displacements are in bytes. */
    record Struct<T>(long[] blockLengths, long[] displacements, List<T> types) implements Contents<T> {}

    /** From {@code createSubarray}. */
    record Subarray<T>(long[] sizes, long[] subsizes, long[] starts, int order, T oldType) implements Contents<T> {}

    /** From {@code createDarray}. */
    record Darray<T>(int size, int rank, long[] gsizes, int[] distribs, int[] dargs, int[] psizes, int order, T oldType)
            implements Contents<T> {}

    /** From {@code createF90Real}. */
    record F90Real<T>(int precision, int range) implements Contents<T> {}

    /** From {@code createF90Complex}. */
    record F90Complex<T>(int precision, int range) implements Contents<T> {}

    /** From {@code createF90Integer}. */
    record F90Integer<T>(int range) implements Contents<T> {}

    /** From {@code createResized}. The lower bound and extent are in bytes. */
    record Resized<T>(T oldType, long lb, long extent) implements Contents<T> {}
}
