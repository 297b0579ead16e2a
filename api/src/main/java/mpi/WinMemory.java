package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * One rank's part of a window. If the library has allocated it, then once the window is freed any use of the segment
 * or of a buffer on it throws {@link IllegalStateException}.
 */
public final class WinMemory {
    private final MemorySegment segment;
    private final int dispUnit;

    WinMemory(MemorySegment segment, int dispUnit) {
        this.segment = segment;
        this.dispUnit = dispUnit;
    }

    /** {@return the memory} Any thread may use it. */
    public MemorySegment getSegment() {
        return segment;
    }

    /** {@return a new buffer in native order on the memory, which must be under 2 GiB} */
    public ByteBuffer getBuffer() {
        return WinBuffers.asBuffer(segment);
    }

    /** {@return the size in bytes} */
    public long getSize() {
        return segment.byteSize();
    }

    /** {@return the bytes in one unit of displacement} */
    public int getDispUnit() {
        return dispUnit;
    }
}
