package dev.verba.datatype.storage;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A little off-heap memory per thread, for data on its way between two layouts. It never holds data between calls. */
public final class Staging {
    /** Small enough to stay in the first-level cache beside the data that streams through it. */
    public static final int BYTES = 4096;

    private static final int CACHE_LINE = 64;
    private static final ThreadLocal<Staging> OF_THREAD = new ThreadLocal<>();

    private final MemorySegment memory = MemorySegment.ofBuffer(ByteBuffer.allocateDirect(BYTES + CACHE_LINE));

    private Staging() {}

    /** {@return the address of the calling thread's area, which is valid while that thread lives} */
    public static long address() {
        Staging staging = OF_THREAD.get();
        if (staging == null) {
            staging = new Staging();
            OF_THREAD.set(staging);
        }
        return (staging.memory.address() + CACHE_LINE - 1) & -CACHE_LINE;
    }
}
