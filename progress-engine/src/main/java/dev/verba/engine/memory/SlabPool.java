package dev.verba.engine.memory;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import org.jspecify.annotations.Nullable;

/**
 * Hands out off-heap slabs whose sizes are powers of two. It is a buddy allocator over {@link Chunks}, each registered
 * once: a slab is split off a larger one, and joins its other half again when both are free. One thread at a time.
 */
public final class SlabPool implements AutoCloseable {
    public static final int LARGEST_SLAB_BYTES = 1 << 30;

    private static final int SMALLEST_SLAB_BYTES = 64;

    private final Chunks chunks;
    private final Counter slabsTaken;
    private final Counter bytesInUse;

    /** For each size, a list of the free slabs whose buddies are not free. */
    private final @Nullable Slab[] free = new Slab[Chunks.LARGEST_SPLIT_CLASS];

    /** One free slab of each small size stays unjoined, or every short message would split a whole chunk. */
    private final @Nullable Slab[] ready = new Slab[Chunks.SMALLEST_CLASS];

    /** Counts into {@code NAME_slabs_taken}, {@code NAME_bytes} and {@code NAME_bytes_in_use}. */
    public SlabPool(String name, long limitBytes, Registrar registrar, Diagnostics diagnostics) {
        this.slabsTaken = diagnostics.counter(name + "_slabs_taken");
        this.chunks = new Chunks(limitBytes, registrar, diagnostics.counter(name + "_bytes"));
        this.bytesInUse = diagnostics.counter(name + "_bytes_in_use");
    }

    /** {@return a slab of at least this size, or null if none is free and the pool may not grow} */
    public @Nullable Slab tryTake(int bytes) {
        int sizeClass = sizeClassOf(bytes);
        Slab slab = sizeClass < ready.length ? ready[sizeClass] : null;
        if (slab != null) {
            ready[sizeClass] = null;
        } else {
            slab = cut(sizeClass);
            if (slab == null) {
                return null;
            }
        }
        slabsTaken.increment();
        bytesInUse.add(slab.bytes());
        return slab;
    }

    /** Grows now, if need be, so that a slab of this size is free. Returns false if it cannot. */
    public boolean prepare(int bytes) {
        int sizeClass = sizeClassOf(bytes);
        return (sizeClass < ready.length && ready[sizeClass] != null) || findRoom(sizeClass) != null;
    }

    /** The slab's memory may be gone when this returns. */
    public void release(Slab slab) {
        bytesInUse.add(-slab.bytes());
        if (slab.sizeClass < ready.length && ready[slab.sizeClass] == null) {
            ready[slab.sizeClass] = slab;
        } else {
            join(slab);
        }
    }

    /** Gives back what was kept for a demand that has ended. Call it now and then, with {@link System#nanoTime}. */
    public void trim(long nowNanos) {
        if (chunks.isPeriodOver(nowNanos)) {
            joinReady(true);
            chunks.startPeriod(nowNanos);
        }
    }

    Pages pages() {
        return chunks.pages();
    }

    private static int sizeClassOf(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, SMALLEST_SLAB_BYTES) - 1);
    }

    private @Nullable Slab cut(int sizeClass) {
        Slab room = findRoom(sizeClass);
        if (room == null) {
            return null;
        }
        // Halving may allocate, so it comes before any list changes.
        Slab slab = room;
        while (slab.sizeClass > sizeClass) {
            slab = slab.lowerHalf();
        }
        if (room.listed) {
            unlist(room);
        } else {
            chunks.lend(room);
        }
        for (Slab part = room; part.sizeClass > sizeClass; part = part.lowerHalf()) {
            list(part.lowerHalf().buddy);
        }
        return slab;
    }

    /** Chunks in use come first, so that the others stay whole. */
    private @Nullable Slab findRoom(int sizeClass) {
        for (int larger = sizeClass; larger < free.length; larger++) {
            if (free[larger] != null) {
                return free[larger];
            }
        }
        Slab whole = chunks.find(sizeClass);
        return whole == null && joinReady(false) ? findRoom(sizeClass) : whole;
    }

    /** {@return whether there were any} */
    private boolean joinReady(boolean outsideReserveOnly) {
        boolean any = false;
        for (int sizeClass = 0; sizeClass < ready.length; sizeClass++) {
            Slab slab = ready[sizeClass];
            if (slab != null && (!outsideReserveOnly || slab.chunk.mappedBytes() > 0)) {
                ready[sizeClass] = null;
                join(slab);
                any = true;
            }
        }
        return any;
    }

    private void join(Slab released) {
        Slab slab = released;
        while (slab.parent != null && slab.buddy.listed) {
            unlist(slab.buddy);
            slab = slab.parent;
        }
        if (slab.parent == null) {
            chunks.takeBack(slab);
        } else {
            list(slab);
        }
    }

    private void list(Slab slab) {
        Slab first = free[slab.sizeClass];
        if (first != null) {
            first.previous = slab;
        }
        slab.next = first;
        slab.listed = true;
        free[slab.sizeClass] = slab;
    }

    private void unlist(Slab slab) {
        if (slab.previous == null) {
            free[slab.sizeClass] = slab.next;
        } else {
            slab.previous.next = slab.next;
        }
        if (slab.next != null) {
            slab.next.previous = slab.previous;
        }
        slab.previous = null;
        slab.next = null;
        slab.listed = false;
    }

    /** Frees every slab, taken or not. No device may still be using one. */
    @Override
    public void close() {
        chunks.close();
    }
}
