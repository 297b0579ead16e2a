package dev.verba.engine.memory;

import org.jspecify.annotations.Nullable;

/** One buffer of a {@link SlabPool}. It belongs to whoever took it, until it is released. */
public final class Slab {
    private final long address;
    final Chunk chunk;
    final int sizeClass;

    /** What this is a half of, or null if it is a whole chunk. */
    final @Nullable Slab parent;

    /** The parent's other half. */
    Slab buddy = this;

    /** Whether it is in a free list, whose links follow. */
    boolean listed;

    @Nullable
    Slab previous;

    @Nullable
    Slab next;

    /** For the pool's owner, such as a view of the memory. It stays with the slab for as long as the memory does. */
    public @Nullable Object attachment;

    private @Nullable Slab lowerHalf;

    Slab(Chunk chunk, long address, int sizeClass, @Nullable Slab parent) {
        this.chunk = chunk;
        this.address = address;
        this.sizeClass = sizeClass;
        this.parent = parent;
    }

    public long address() {
        return address;
    }

    /** {@return the key of the registration that covers this slab} */
    public long key() {
        return chunk.key();
    }

    long bytes() {
        return 1L << sizeClass;
    }

    /** The halves are made once, so that splitting again allocates nothing. */
    Slab lowerHalf() {
        if (lowerHalf == null) {
            Slab lower = new Slab(chunk, address, sizeClass - 1, this);
            lower.buddy = new Slab(chunk, address + lower.bytes(), sizeClass - 1, this);
            lower.buddy.buddy = lower;
            lowerHalf = lower;
        }
        return lowerHalf;
    }
}
