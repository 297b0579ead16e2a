package dev.verba.engine.memory;

import org.jspecify.annotations.Nullable;

/** One buffer of a {@link SlabPool}. It belongs to whoever took it, until it is released. */
public final class Slab {
    private final long address;
    private final long key;
    final int sizeClass;

    @Nullable
    Slab nextFree;

    Slab(long address, long key, int sizeClass) {
        this.address = address;
        this.key = key;
        this.sizeClass = sizeClass;
    }

    public long address() {
        return address;
    }

    /** {@return the key of the registration that covers this slab} */
    public long key() {
        return key;
    }
}
