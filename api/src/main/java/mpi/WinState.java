package mpi;

import dev.verba.engine.comm.Communicator;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.onesided.Flavor;
import dev.verba.engine.onesided.Window;
import dev.verba.engine.onesided.Windows;
import dev.verba.engine.p2p.Closes.Close;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.progress.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Win}. */
final class WinState {
    private static final Hint<Boolean> NONCONTIGUOUS = Hint.flag("alloc_shared_noncontig", false);

    /** But for the first two, they are promises by the program, and a window is as fast without them. */
    private static final Hints DEFAULT_HINTS = Hints.defaults(List.of(
            NONCONTIGUOUS,
            Hint.ALIGNMENT,
            Hint.flag("no_locks", false),
            Hint.text("accumulate_ordering", "rar,raw,war,waw"),
            Hint.text("accumulate_ops", "same_op_no_op"),
            Hint.text("mpi_accumulate_granularity", "0"),
            Hint.flag("same_size", false),
            Hint.flag("same_disp_unit", false),
            Hint.ASSERTED_KINDS));

    /** The window's own communicator, whose error handler stands for the window's. */
    final CommState comm;

    /** For the barrier of a free alone, which must not be taken for that of another rank's fence. */
    private final Communicator freeing;

    final Window window;
    final WinAccesses accesses;
    final Attributes<Win> attributes = new Attributes<>(Win.class);
    volatile Errhandler errhandler = Errhandler.FATAL;
    volatile String name = "";
    volatile Hints hints;

    /** The buffer or span of a window on the program's memory. */
    private @Nullable Object base;

    /** A step that checks the arguments and then, with the other ranks, makes a window. */
    interface Maker {
        Window make(Windows windows, Hints hints);
    }

    private WinState(CommState comm, Communicator freeing, Window window, Hints hints) {
        this.freeing = freeing;
        this.comm = comm;
        this.window = window;
        this.hints = hints;
        this.accesses = new WinAccesses(this, window, comm);
        comm.errhandler = Errhandler.FATAL;
    }

    /** Errors go to the communicator's handler. */
    static WinState make(@Nullable Comm handle, @Nullable Info info, Maker maker) {
        return Comm.stateOf(handle).locked(parent -> {
            Hints hints = DEFAULT_HINTS.with(info);
            if (parent.communicator.remote() != null) {
                throw new Mistake(MPI.ERR_COMM, "A window cannot be made on an intercommunicator. Merge it first.");
            }
            CommState own = parent.privateDuplicate();
            Communicator freeing = parent.communicator.privateDuplicate();
            Window window = maker.make(new Windows(own.rank.engine.services(), own.communicator.channel()), hints);
            return new WinState(own, freeing, window, hints);
        });
    }

    /** {@return this new window, which is on that memory} */
    WinState on(@Nullable Object memory) {
        base = memory;
        return this;
    }

    /** {@return what this rank can load and store of a member's part} */
    MemorySegment loadable(int member) {
        if (window.flavor() != Flavor.CREATED) {
            return window.memoryOf(member);
        }
        return member == comm.communicator.rank()
                ? WinBuffers.offHeap(base, 0, window.sizeBytes(member))
                : MemorySegment.NULL;
    }

    static boolean allowsGaps(Hints hints) {
        return hints.get(NONCONTIGUOUS).orElseThrow();
    }

    void requireOpen() {
        if (!window.isUsable()) {
            requireUnfreed();
            window.requireAllAlive();
        }
    }

    void requireUnfreed() {
        if (window.isFreed()) {
            throw new Mistake(MPI.ERR_WIN, "The window has been freed. Free it after its last use.");
        }
    }

    /** {@return false for {@link MPI#PROC_NULL}} Any other number that is no rank of the window is refused. */
    boolean isMember(int rank) {
        if (rank != MPI.PROC_NULL && (rank < 0 || rank >= comm.size)) {
            throw new Mistake(
                    MPI.ERR_RANK,
                    "The target is " + rank + ", but the window's ranks are 0 to " + (comm.size - 1)
                            + ". Use one of those, or MPI.PROC_NULL.");
        }
        return rank != MPI.PROC_NULL;
    }

    /** {@return the ranks that the group's members have in the window} */
    int[] ranksOf(@Nullable Group group) {
        var members = Group.membersOf(group);
        int[] peers = new int[members.size()];
        Arrays.setAll(peers, members::peer);
        int[] ranks = comm.communicator.group().ranksOf(peers);
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] < 0) {
                throw new Mistake(
                        MPI.ERR_GROUP,
                        "Rank " + i
                                + " of the group is not in the window. Take the group from the window's getGroup().");
            }
        }
        return ranks;
    }

    /** Frees the window with the other ranks. However that ends, the program's memory is left alone afterwards. */
    void free(Win handle) {
        LocalRank rank = comm.rank;
        try {
            performOutside(() -> attributes.clear(rank, handle));
            freeInEngine(rank);
        } finally {
            try (var _ = rank.engine.lock().enter()) {
                if (!rank.isFinalized()) {
                    window.withdrawProgramsMemory();
                }
            }
        }
    }

    private void freeInEngine(LocalRank rank) {
        try {
            Entries.run(rank, rank::unlessError, () -> {
                requireUnfreed(); // Giving way withdraws the program's memory, which a late rank of a correct program
                // would miss.
                Close close = rank.closing.begin(window.hasProgramsMemory() ? Evidence.PROVEN : Evidence.LIKELY);
                window.beginFree();
                Operation barrier = freeing.channel().barrier();
                var _ = rank.closing.meet(close, barrier, () -> {
                    comm.communicator.releaseOtherJobs();
                    freeing.releaseOtherJobs();
                    window.endFree(Outcomes.discardDespiteDeaths(barrier));
                });
            });
        } catch (RuntimeException e) {
            if (window.isFreed()) {
                throw comm.raise(e);
            }
            comm.raiseInClose(e); // An exception may have cut an epoch short.
        }
    }

    /** Does a step inside the engine. */
    void perform(Consumer<WinState> step) {
        Entries.perform(this, step);
    }

    /** The lock is held. */
    void flush(int rank, boolean remotely) {
        requireOpen();
        if (isMember(rank)) {
            window.epochs().flush(rank, remotely);
        }
    }

    /** Does a step that needs no engine, and may run the program's callbacks. */
    void performOutside(Runnable step) {
        comm.rank.requireRunning();
        try {
            step.run();
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }
}
