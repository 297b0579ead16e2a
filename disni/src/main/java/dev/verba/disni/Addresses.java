package dev.verba.disni;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** What DiSNI's {@code MemoryUtils} is here. */
public class Addresses {
    protected Addresses() {}

    /**
     * {@return the address of a direct buffer's index 0, whatever its position}
     *
     * @throws IllegalArgumentException if it is not direct, or its arena is closed
     */
    public static long getAddress(ByteBuffer buffer) {
        if (!buffer.isDirect()) {
            throw new IllegalArgumentException(
                    "The buffer is on the Java heap, where it has no fixed address. Use ByteBuffer.allocateDirect.");
        }
        MemorySegment whole = MemorySegment.ofBuffer(buffer.duplicate().clear());
        if (!whole.scope().isAlive()) {
            throw new IllegalArgumentException("The buffer's arena is closed.");
        }
        return whole.address();
    }
}
