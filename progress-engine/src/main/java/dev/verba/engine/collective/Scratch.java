package dev.verba.engine.collective;

import dev.verba.engine.memory.Slab;
import dev.verba.engine.memory.SlabPool;
import java.lang.foreign.Arena;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The memory that one call holds while it runs. */
final class Scratch {
    /** The pool keeps what is taken again and again, so anything larger goes straight back to the system. */
    private static final long MAX_POOLED_BYTES = 16 << 20;

    private final SlabPool pool;
    private @Nullable Slab slab;
    private @Nullable Arena arena;
    private long address;

    Scratch(SlabPool pool) {
        this.pool = pool;
    }

    void take(long bytes) {
        if (bytes > MAX_POOLED_BYTES) {
            arena = Arena.ofShared();
            address = arena.allocate(bytes, Long.BYTES).address();
        } else if (bytes > 0) {
            slab = Objects.requireNonNull(pool.tryTake((int) bytes));
            address = slab.address();
        }
    }

    long address() {
        return address;
    }

    void release() {
        if (slab != null) {
            pool.release(slab);
            slab = null;
        } else if (arena != null) {
            arena.close();
            arena = null;
        }
    }
}
