package dev.verba.engine.onesided;

import static dev.verba.datatype.memory.NativeMemory.compareAndSetLong;
import static dev.verba.datatype.memory.NativeMemory.getLongAcquire;
import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

import dev.verba.engine.os.Platform;

/**
 * The locks of a window in shared memory, two for each rank: the program's, and one that makes accumulates atomic.
 *
 * <p>The program's is Mellor-Crummey and Scott's fair reader-writer lock. One word counts claims and another releases,
 * each with exclusive ones in its high half and shared ones in its low half. The claims before one's own are its ticket.
 */
record SharedLocks(long address) {
    static final int BYTES_PER_RANK = 2 * Platform.CACHE_LINE_BYTES;

    private static final int CLAIMS = 0;
    private static final int RELEASES = Long.BYTES;

    /** Zero, or what {@link #abandon} has written. */
    private static final int ABANDONED = 2 * Long.BYTES;

    private static final int UPDATING = Platform.CACHE_LINE_BYTES;
    private static final long LOW_HALF = 0xFFFF_FFFFL;
    private static final int SPINS = 200;

    /** {@return a ticket} */
    long claim(int rank, boolean exclusive) {
        return count(word(rank, CLAIMS), exclusive);
    }

    boolean isGranted(int rank, boolean exclusive, long ticket) {
        long unreleased = getLongAcquire(word(rank, RELEASES)) ^ ticket;
        return (exclusive ? unreleased : unreleased & ~LOW_HALF) == 0;
    }

    void release(int rank, boolean exclusive) {
        count(word(rank, RELEASES), exclusive);
    }

    /** Notes that a holder will never release the lock. */
    void abandon(int rank, boolean exclusive, int holder) {
        putLongRelease(word(rank, ABANDONED), (holder + 1L) << 1 | (exclusive ? 1 : 0));
    }

    /** {@return a holder that keeps such a claim from ever being granted, or -1} */
    int blocker(int rank, boolean exclusive) {
        long note = getLongAcquire(word(rank, ABANDONED));
        return exclusive || (note & 1) != 0 ? (int) (note >>> 1) - 1 : -1;
    }

    /** Adds one to a half, which wraps by itself. {@return the word as it was} */
    private static long count(long word, boolean exclusive) {
        while (true) {
            long old = getLongAcquire(word);
            long next = exclusive ? old + LOW_HALF + 1 : (old & ~LOW_HALF) | ((old + 1) & LOW_HALF);
            if (compareAndSetLong(word, old, next)) {
                return old;
            }
        }
    }

    /** Its holder waits for nothing, and keeps it for one short piece of work. {@return false after a short while} */
    @SuppressWarnings("ThreadPriorityCheck") // The holder may need this core.
    boolean tryBeginUpdate(int rank) {
        long word = word(rank, UPDATING);
        for (int tries = 0; getLongAcquire(word) != 0 || !compareAndSetLong(word, 0, 1); tries++) {
            if (tries == SPINS) {
                Thread.yield();
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    void endUpdate(int rank) {
        putLongRelease(word(rank, UPDATING), 0);
    }

    private long word(int rank, int offset) {
        return address + (long) rank * BYTES_PER_RANK + offset;
    }
}
