package dev.verba.engine.file;

import dev.verba.engine.memory.Slab;
import dev.verba.engine.memory.SlabPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Off-heap memory that is borrowed for one step, and given back together. It can then be used again. */
final class Workspace implements AutoCloseable {
    private final SlabPool pool;
    private final List<Slab> taken = new ArrayList<>();

    Workspace(SlabPool pool) {
        this.pool = pool;
    }

    /** {@return the address of so many bytes, rounded up to whole longs, with any contents} */
    long take(long bytes) {
        Slab slab = Objects.requireNonNull(pool.tryTake(Math.toIntExact(bytes)));
        taken.add(slab);
        return slab.address();
    }

    @Override
    public void close() {
        taken.forEach(pool::release);
        taken.clear();
    }
}
