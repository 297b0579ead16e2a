package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Makes the off-heap buffers of {@link MPI}'s {@code new…Buffer} methods. */
final class DirectBuffers {
    private DirectBuffers() {}

    static ByteBuffer allocate(int elements, int elementBytes) {
        int limit = Integer.MAX_VALUE / elementBytes;
        if (elements < 0 || elements > limit) {
            throw new IllegalArgumentException("A buffer cannot have " + elements + " elements of " + elementBytes
                    + " bytes. Ask for 0 to " + limit + ", or use an array or a MemorySegment.");
        }
        return ByteBuffer.allocateDirect(elements * elementBytes).order(ByteOrder.nativeOrder());
    }
}
