package dev.verba.transport.tcp;

import dev.verba.engine.os.Platform;
import dev.verba.engine.diagnostics.Counter;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * The buffers that all links share. A link holds at most three, and only while frames are under way
 * in them. That bounds the pool; a limit of its own would let stalled peers starve the rest.
 */
final class BufferPool implements AutoCloseable {
    /** Sizes are a power of two plus this, so that a round payload and its headers do not take the next size up. */
    private static final int HEADROOM_BYTES = 512;

    private static final int SMALLEST_BYTES = 8 << 10;

    private final Arena arena = Arena.ofShared();
    private final List<ArrayDeque<Buffer>> freeBySize = new ArrayList<>();
    private final Counter pooledBytes;

    BufferPool(Counter pooledBytes) {
        this.pooledBytes = pooledBytes;
        for (int i = 0; i <= sizeClass(Wire.FRAME_HEADER_BYTES + Wire.MAX_FRAME_BYTES); i++) {
            freeBySize.add(new ArrayDeque<>());
        }
    }

    /** {@return an empty buffer with at least this much room} The one used last comes first, being still in cache. */
    Buffer take(int bytes) {
        Buffer buffer = peek(bytes);
        freeBySize.get(sizeClass(bytes)).removeLast();
        return buffer;
    }

    /** {@return the buffer that {@link #take} would return now} It stays in the pool. */
    Buffer peek(int bytes) {
        int sizeClass = sizeClass(bytes);
        Buffer buffer = freeBySize.get(sizeClass).peekLast();
        if (buffer == null) {
            int capacity = (SMALLEST_BYTES << sizeClass) + HEADROOM_BYTES;
            // Starts in the middle of a page, for the reason that Wire gives for its padding.
            long page = arena.allocate(Platform.PAGE_BYTES / 2 + capacity, Platform.PAGE_BYTES).address();
            buffer = Buffer.over(page + Platform.PAGE_BYTES / 2, capacity);
            freeBySize.get(sizeClass).addLast(buffer);
            pooledBytes.add(capacity);
        }
        return buffer;
    }

    void giveBack(Buffer buffer) {
        buffer.view().clear();
        freeBySize.get(sizeClass(buffer.view().capacity())).addLast(buffer);
    }

    private static int sizeClass(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, bytes - HEADROOM_BYTES - 1) / SMALLEST_BYTES);
    }

    @Override
    public void close() {
        arena.close();
    }
}
