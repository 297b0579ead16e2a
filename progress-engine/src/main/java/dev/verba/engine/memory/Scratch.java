package dev.verba.engine.memory;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Objects;

/** Off-heap memory that one operation borrows piece by piece, and gives back together. It can then be used again. */
public final class Scratch {
    private final SlabPool pool;
    private final long mostPooledBytes;
    private final ArrayList<Slab> slabs = new ArrayList<>();
    private final ArrayList<MemorySegment> mappings = new ArrayList<>();

    /** The pool keeps what is taken again and again. Pieces above the limit go straight back to the system. */
    public Scratch(SlabPool pool, long mostPooledBytes) {
        this.pool = pool;
        this.mostPooledBytes = mostPooledBytes;
    }

    /** {@return the address of so many bytes, rounded up to whole longs, with any contents} */
    public long take(long bytes) {
        if (bytes == 0) {
            return 0;
        }
        if (bytes > mostPooledBytes) {
            mappings.add(pool.pages().map(bytes));
            return mappings.getLast().address();
        }
        Slab slab = Objects.requireNonNull(pool.tryTake((int) bytes));
        slabs.add(slab);
        return slab.address();
    }

    public void release() {
        while (!slabs.isEmpty()) {
            pool.release(slabs.removeLast());
        }
        while (!mappings.isEmpty()) {
            pool.pages().unmap(mappings.removeLast());
        }
    }
}
