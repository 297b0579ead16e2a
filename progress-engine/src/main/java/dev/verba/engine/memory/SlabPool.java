package dev.verba.engine.memory;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands out off-heap slabs whose sizes are powers of two. The pool grows by chunks, each registered once, up to a
 * limit, and shrinks only when it is closed. One thread at a time.
 */
public final class SlabPool implements AutoCloseable {
    private static final int SMALLEST_SLAB_BYTES = 64;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int PAGE_BYTES = 4096;

    private final Registrar registrar;
    private final Counter slabsTaken;
    private final Counter pooledBytes;
    private final Counter bytesInUse;
    private final Arena arena = Arena.ofShared();
    private final List<Registration> registrations = new ArrayList<>();
    private final @Nullable Slab[] free = new Slab[Integer.SIZE];
    private long unusedLimitBytes;

    /** Counts into {@code NAME_slabs_taken}, {@code NAME_bytes} and {@code NAME_bytes_in_use}. */
    public SlabPool(String name, long limitBytes, Registrar registrar, Diagnostics diagnostics) {
        this.registrar = registrar;
        this.unusedLimitBytes = limitBytes;
        this.slabsTaken = diagnostics.counter(name + "_slabs_taken");
        this.pooledBytes = diagnostics.counter(name + "_bytes");
        this.bytesInUse = diagnostics.counter(name + "_bytes_in_use");
    }

    /**
     * {@return a slab of at least this size, or null if none is free and the pool may not grow} At its limit the pool
     * hands out a larger slab rather than none.
     */
    public @Nullable Slab tryTake(int bytes) {
        int sizeClass = sizeClassOf(bytes);
        Slab slab = free[sizeClass];
        if (slab == null) {
            grow(sizeClass);
            while (slab == null && sizeClass < free.length) {
                slab = free[sizeClass++];
            }
            if (slab == null) {
                return null;
            }
        }
        free[slab.sizeClass] = slab.nextFree;
        slabsTaken.increment();
        bytesInUse.add(1L << slab.sizeClass);
        return slab;
    }

    /** Grows now, if need be, so that a slab of this size is free. Returns false if it cannot. */
    public boolean prepare(int bytes) {
        int sizeClass = sizeClassOf(bytes);
        if (free[sizeClass] == null) {
            grow(sizeClass);
        }
        return free[sizeClass] != null;
    }

    public void release(Slab slab) {
        bytesInUse.add(-(1L << slab.sizeClass));
        shelve(slab);
    }

    private void shelve(Slab slab) {
        slab.nextFree = free[slab.sizeClass];
        free[slab.sizeClass] = slab;
    }

    private static int sizeClassOf(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, SMALLEST_SLAB_BYTES) - 1);
    }

    private void grow(int sizeClass) {
        long slabBytes = 1L << sizeClass;
        long chunkBytes = Math.max(slabBytes, CHUNK_BYTES);
        if (chunkBytes > unusedLimitBytes) {
            return;
        }
        MemorySegment chunk = arena.allocate(chunkBytes, PAGE_BYTES);
        Registration registration = registrar.register(chunk);
        if (registration == null) {
            unusedLimitBytes = 0; // Asking again on every call would cost a system call and a chunk each time.
            return;
        }
        registrations.add(registration);
        unusedLimitBytes -= chunkBytes;
        pooledBytes.add(chunkBytes);
        for (long offset = chunkBytes - slabBytes; offset >= 0; offset -= slabBytes) {
            shelve(new Slab(chunk.address() + offset, registration.key(), sizeClass));
        }
    }

    /** Frees every slab, taken or not. No device may still be using one. */
    @Override
    public void close() {
        registrations.forEach(Registration::release);
        arena.close();
    }
}
