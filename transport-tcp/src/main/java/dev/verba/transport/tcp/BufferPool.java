package dev.verba.transport.tcp;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registrar;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.memory.SlabPool;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that all links share, as views of a {@link SlabPool}'s slabs. A link holds at most three, and only while
 * frames are under way in them. That bounds the pool; a limit of its own would let stalled peers starve the rest.
 */
final class BufferPool implements AutoCloseable {
    /** Sizes are a power of two plus this, so that a round payload and its headers do not take the next size up. */
    private static final int HEADROOM_BYTES = 512;

    private static final int SMALLEST_BYTES = 8 << 10;

    /** Where a buffer starts in its slab, for the reason that {@link Wire} gives for its padding. */
    private static final int OFFSET_BYTES = 2 << 10;

    private final SlabPool slabs;

    /** The buffer used last, which is still in the cache. */
    private @Nullable Buffer spare;

    BufferPool(Diagnostics diagnostics) {
        slabs = new SlabPool("tcp_pool", Long.MAX_VALUE, Registrar.NONE, diagnostics);
    }

    /** {@return the size of a buffer that is taken for so many bytes} */
    static int capacityFor(int bytes) {
        int sizeClass =
                Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, bytes - HEADROOM_BYTES - 1) / SMALLEST_BYTES);
        return (SMALLEST_BYTES << sizeClass) + HEADROOM_BYTES;
    }

    /** {@return an empty buffer with at least this much room} */
    Buffer take(int bytes) {
        Buffer buffer = peek(bytes);
        spare = null;
        return buffer;
    }

    /** {@return the buffer that {@link #take} would return now} It stays in the pool. */
    Buffer peek(int bytes) {
        int capacity = capacityFor(bytes);
        return spare != null && spare.view().capacity() == capacity ? spare : replaceSpare(capacity);
    }

    private Buffer replaceSpare(int capacity) {
        releaseSpare();
        Slab slab = Objects.requireNonNull(slabs.tryTake(OFFSET_BYTES + capacity));
        if (slab.attachment == null) {
            long address = slab.address() + OFFSET_BYTES;
            slab.attachment = new Buffer(address, Buffer.over(address, capacity).view(), slab);
        }
        Buffer buffer = (Buffer) slab.attachment;
        spare = buffer;
        return buffer;
    }

    void giveBack(Buffer buffer) {
        releaseSpare();
        buffer.view().clear();
        spare = buffer;
    }

    /** Gives back to the system what was kept for a demand that has ended. */
    void trim(long nowNanos) {
        releaseSpare();
        slabs.trim(nowNanos);
    }

    private void releaseSpare() {
        Buffer released = spare;
        if (released != null) {
            spare = null;
            slabs.release(Objects.requireNonNull(released.slab()));
        }
    }

    @Override
    public void close() {
        slabs.close();
    }
}
