package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;

/**
 * The calls that open and close a window's epochs. An assertion is 0 or a sum of the {@code MPI.MODE_NO…} constants that
 * the call allows. What a target has refused is thrown by the next call that completes accesses to it.
 */
public sealed interface WinSynchronization permits Win {
    /** Completes all accesses since the last fence, and allows more. Every rank calls this. */
    @MpiCall("MPI_Win_fence")
    @Communicates
    default void fence(int assertion) throws MPIException {
        win().perform(win -> {
            check(assertion, MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED);
            win.window.epochs().fence((assertion & MPI.MODE_NOSUCCEED) != 0);
        });
    }

    /** Allows accesses to the group's ranks, each of which calls {@link #post}. It does not wait for them. */
    @MpiCall("MPI_Win_start")
    default void start(Group group, int assertion) throws MPIException {
        win().perform(win -> {
            check(assertion, MPI.MODE_NOCHECK);
            win.window.epochs().start(win.ranksOf(group));
        });
    }

    /** Completes the accesses since {@link #start}, and tells the targets. */
    @MpiCall("MPI_Win_complete")
    default void complete() throws MPIException {
        win().perform(win -> win.window.epochs().groups().complete());
    }

    /** Lets the group's ranks access this rank's part. It does not wait. */
    @MpiCall("MPI_Win_post")
    default void post(Group group, int assertion) throws MPIException {
        win().perform(win -> {
            check(assertion, MPI.MODE_NOCHECK | MPI.MODE_NOSTORE | MPI.MODE_NOPUT);
            win.window.epochs().groups().post(win.ranksOf(group));
        });
    }

    /** Waits until every rank of the {@link #post} has called {@link #complete}. */
    @MpiCall("MPI_Win_wait")
    default void waitFor() throws MPIException {
        win().perform(win -> win.window.epochs().groups().endPost(true));
    }

    /** {@return whether {@link #waitFor} would return at once} If so, this has done the same. */
    @MpiCall("MPI_Win_test")
    default boolean test() throws MPIException {
        WinState win = win();
        return win.comm.locked(_ -> {
            win.requireOpen();
            return win.window.epochs().groups().endPost(false);
        });
    }

    /**
     * Waits for the lock on one rank's part, which ranks get in the order of asking. That rank need make no call.
     *
     * @param lockType {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED}
     */
    @MpiCall("MPI_Win_lock")
    default void lock(int lockType, int rank, int assertion) throws MPIException {
        win().perform(win -> {
            if (lockType != MPI.LOCK_EXCLUSIVE && lockType != MPI.LOCK_SHARED) {
                throw new Mistake(
                        MPI.ERR_LOCKTYPE,
                        "The lock type is " + lockType + ". Use MPI.LOCK_EXCLUSIVE or MPI.LOCK_SHARED.");
            }
            check(assertion, MPI.MODE_NOCHECK);
            if (win.isMember(rank)) {
                win.window.epochs().lock(rank, lockType == MPI.LOCK_EXCLUSIVE, assertion != 0);
            }
        });
    }

    /** Completes the accesses to the rank, and releases its lock. */
    @MpiCall("MPI_Win_unlock")
    default void unlock(int rank) throws MPIException {
        win().perform(win -> {
            if (win.isMember(rank)) {
                win.window.epochs().unlock(rank);
            }
        });
    }

    /** Allows accesses to every rank, under shared locks. It is not collective. */
    @MpiCall("MPI_Win_lock_all")
    default void lockAll(int assertion) throws MPIException {
        win().perform(win -> {
            check(assertion, MPI.MODE_NOCHECK);
            win.window.epochs().lockAll(assertion != 0);
        });
    }

    /** Completes all accesses, and releases the locks of {@link #lockAll}. */
    @MpiCall("MPI_Win_unlock_all")
    default void unlockAll() throws MPIException {
        win().perform(win -> win.window.epochs().unlockAll());
    }

    /** Waits until the accesses to the rank have taken effect, here and there. */
    @MpiCall("MPI_Win_flush")
    default void flush(int targetRank) throws MPIException {
        Entries.flush(win(), targetRank, true);
    }

    /** Waits until all accesses have taken effect, here and at their targets. */
    @MpiCall("MPI_Win_flush_all")
    default void flushAll() throws MPIException {
        win().perform(win -> win.window.epochs().flushAll(true));
    }

    /** Waits until the accesses to the rank have finished with this rank's buffers. */
    @MpiCall("MPI_Win_flush_local")
    default void flushLocal(int targetRank) throws MPIException {
        Entries.flush(win(), targetRank, false);
    }

    /** Waits until all accesses have finished with this rank's buffers. */
    @MpiCall("MPI_Win_flush_local_all")
    default void flushLocalAll() throws MPIException {
        win().perform(win -> win.window.epochs().flushAll(false));
    }

    /** Orders this thread's loads and stores in the window against those of others. A loop that waits for one calls it. */
    @MpiCall("MPI_Win_sync")
    default void sync() throws MPIException {
        win().perform(win -> win.window.epochs().sync());
    }

    private static void check(int assertion, int allowed) {
        if ((assertion & ~allowed) != 0) {
            throw new Mistake(
                    MPI.ERR_ASSERT,
                    "The assertion is " + assertion + ", of which this call does not take the bits "
                            + (assertion & ~allowed) + ". 0 is always right.");
        }
    }

    private WinState win() {
        return ((Win) this).state();
    }
}
