package dev.verba.engine.transport.select;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A rank's link to itself: a ring of frames, each behind its length. A length of 0 means that the ring wraps. */
public final class SelfLink implements Link, Transport {
    private static final LinkLimits LIMITS = new LinkLimits(32 << 10, 32 << 10, 32 << 10);
    private static final int RING_BYTES = 128 << 10;
    private static final int LENGTH_BYTES = Long.BYTES;

    private final int rank;

    /** Freed with this object, since closing a shared arena would stop every thread for a moment. */
    private final MemorySegment ring = Arena.ofAuto().allocate(RING_BYTES, LENGTH_BYTES);

    private long read;
    private long committed;
    private long claimed;

    public SelfLink(int rank) {
        this.rank = rank;
    }

    @Override
    public String transportName() {
        return Btl.SELF;
    }

    @Override
    public LinkLimits limits() {
        return LIMITS;
    }

    @Override
    public long claim(int bytes) {
        int recordBytes = recordBytes(bytes);
        int skippedBytes = recordBytes > bytesToEnd(committed) ? bytesToEnd(committed) : 0;
        long start = committed + skippedBytes;
        if (start + recordBytes - read > RING_BYTES) {
            return FULL;
        }
        NativeMemory.putInt(address(committed), 0);
        NativeMemory.putInt(address(start), bytes);
        claimed = start + recordBytes;
        return address(start) + LENGTH_BYTES;
    }

    @Override
    public void commit() {
        committed = claimed;
    }

    @Override
    public int poll(FrameSink sink) {
        int frames = 0;
        for (long end = committed; read < end; frames++) {
            if (NativeMemory.getInt(address(read)) == 0) {
                read += bytesToEnd(read);
            }
            int bytes = NativeMemory.getInt(address(read));
            try {
                sink.onFrame(rank, address(read) + LENGTH_BYTES, bytes);
            } finally {
                read += recordBytes(bytes); // Only now may the sink's own frames take this room.
            }
        }
        return frames;
    }

    private long address(long position) {
        return ring.address() + (position & (RING_BYTES - 1));
    }

    private static int bytesToEnd(long position) {
        return RING_BYTES - (int) (position & (RING_BYTES - 1));
    }

    private static int recordBytes(int frameBytes) {
        return LENGTH_BYTES + ((frameBytes + LENGTH_BYTES - 1) & -LENGTH_BYTES);
    }

    @Override
    public void close() {}
}
