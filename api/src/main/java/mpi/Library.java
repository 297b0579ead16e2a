package mpi;

import dev.verba.api.hook.Hook;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One rank, from {@link MPI#start} or {@link MPI#join} to the end of a {@code try} block. {@link MPI#run} shows an exception
 * sooner.
 *
 * {@snippet :
 * try (Library library = MPI.start(args)) {
 *     Intracomm world = library.world();
 * }
 * }
 */
public final class Library implements AutoCloseable {
    private final RankSlot slot;
    private final LocalRank rank;

    /** Null unless it came from a rendezvous. */
    private final @Nullable ThreadBinding binding;

    private final AtomicBoolean closed = new AtomicBoolean();

    /** Stands for the calling thread's rank, after Init. */
    Library(@Nullable ThreadBinding binding) {
        this.slot = RankSlot.current();
        this.rank = Objects.requireNonNull(slot.rank());
        this.binding = binding;
    }

    /** @param hidesExceptions whether the program will close it, unseen exceptions and all */
    static Library join(Rendezvous rendezvous, boolean hidesExceptions) {
        Objects.requireNonNull(rendezvous, "rendezvous");
        ThreadBinding binding = RankSlot.giveThreadToGuest(() -> Startup.join(rendezvous, hidesExceptions));
        try {
            RankSlot.current().initializeForProgram();
            return new Library(binding);
        } catch (RuntimeException | Error e) {
            LocalRank started = RankSlot.current().rank();
            binding.undo();
            if (started != null) { // A tool has failed to start.
                Objects.requireNonNull(started.guest).leaveAfter(e);
            }
            throw e;
        }
    }

    /** Runs a guest's program, and closes. */
    <T extends @Nullable Object> T call(RankFunction<T> program) {
        Guest guest = Objects.requireNonNull(rank.guest);
        T result;
        guest.beginProgram();
        try {
            result = program.apply(world());
        } catch (Throwable thrown) {
            try {
                throw guest.failWith(thrown);
            } finally {
                giveThreadBack(Objects.requireNonNull(binding));
            }
        }
        guest.endProgram();
        slot.noteEndOfProgram();
        close();
        if (guest.isAborted()) { // The program may have caught that.
            throw guest.aborted();
        }
        return result;
    }

    /** {@return all ranks of the job} After {@link MPI#join} it stands for this job on any thread, unlike {@link MPI#COMM_WORLD}. */
    public Intracomm world() {
        return slot.world;
    }

    /**
     * Ends the job on every rank. Any thread may call it, and after the job's end it does nothing. With no launcher it returns
     * at once, and every rank's calls throw {@link MPI#ERR_PROC_ABORTED}; with one, it is {@link Comm#abort}.
     */
    public void cancel() {
        if (rank.guest != null) {
            rank.guest.cancel();
        } else if (!rank.isFinalized()) {
            rank.abort(1, "was cancelled.", new Throwable());
        }
    }

    /** Calls {@link MPI#Finalize}, unless the program has. After {@link MPI#join} it frees all that the job still has. */
    @Override
    public void close() throws MPIException {
        if (binding == null) {
            if (!MPI.isFinalized()) {
                MPI.Finalize();
            }
        } else if (!closed.getAndSet(true)) {
            ThreadBinding forNow = new ThreadBinding(slot);
            try {
                leave();
            } catch (RuntimeException | Error e) {
                Objects.requireNonNull(rank.guest).leaveAfter(e);
                throw e;
            } finally {
                forNow.undo();
                giveThreadBack(binding);
            }
        }
    }

    private static void giveThreadBack(ThreadBinding binding) {
        binding.undo();
        Hook.forgetThread();
    }

    private void leave() {
        if (!slot.isFinalized()) {
            MPI.Finalize();
        }
        if (Objects.requireNonNull(rank.guest).isAborted()) {
            rank.guest.finishAborted();
        } else if (slot.hasOpenSessions()) {
            slot.leave(rank);
        }
    }
}
