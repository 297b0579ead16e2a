package mpi;

import dev.verba.engine.AttendedFuture;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.membership.ProgramView;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of one run of a request. It keeps the progress thread going until the operation has finished, and is then
 * completed by a virtual thread of its own, so that its callbacks run outside the engine and may wait in MPI calls.
 */
final class RequestFuture extends AttendedFuture<Status> implements ProgramView.WatchedFuture {
    private final LocalRank rank;
    final Request request;
    final Operation operation;

    /** How many checks for stalls have seen it unfinished. Guarded by the engine's lock. */
    private int checksSeen;

    /** Made by the program's thread, from which it inherits the rank. */
    private final Thread completer = Thread.ofVirtual().name("verba-future").unstarted(this::toFuture);

    /** Null while the operation is unfinished. */
    private volatile @Nullable Status outcome;

    private @Nullable Failure failure;

    private RequestFuture(Request request, Operation operation, LocalRank rank) {
        super(rank.engine, rank::isFinalized);
        this.rank = rank;
        this.operation = operation;
        this.request = request;
    }

    /** {@return the future of a request's operation} The lock is held. */
    static RequestFuture watch(Request request, Operation operation, LocalRank rank) {
        RequestFuture future = new RequestFuture(request, operation, rank);
        rank.unfinishedFutures.add(future);
        rank.engine.progressThread().acquire();
        operation.whenComplete(future::finished);
        return future;
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public boolean hasSeenChecks(int checks) {
        checksSeen = Math.min(checksSeen, checks) + 1;
        return checksSeen > checks;
    }

    private void finished() {
        if (rank.unfinishedFutures.remove(this)) {
            rank.engine.progressThread().release();
            failure = operation.failure();
            outcome = Outcomes.statusOf(operation);
            completer.start();
        }
    }

    /** Fails the futures that Finalize has left unfinished. The lock is held. */
    static void abandonAll(LocalRank rank) {
        MPIException reason = tooEarly(rank, "MPI.Finalize");
        rank.unfinishedFutures.forEach(future -> future.fail(reason));
        rank.unfinishedFutures.clear();
    }

    /** Fails the unfinished futures of some communicators, whose operations go on. It takes the lock. */
    static void failSome(LocalRank rank, Predicate<CommState> chosen, Supplier<Throwable> reason) {
        try (var _ = rank.engine.lock().enter()) {
            for (RequestFuture future : rank.unfinishedFutures) {
                if (!future.isDone() && chosen.test(Objects.requireNonNull(future.request.comm))) {
                    future.fail(reason.get());
                }
            }
        }
    }

    static MPIException tooEarly(LocalRank rank, String call) {
        return new MPIException("Rank " + rank.worldRank() + " called " + call
                + " before this request had finished. Wait for its future first.");
    }

    private void fail(Throwable reason) {
        Thread.ofVirtual().name(completer.getName()).start(() -> completeExceptionally(reason));
    }

    /** Completes the future. Errors name the outermost method of the library, so this one has the name that users know. */
    private void toFuture() {
        try {
            Status status = Objects.requireNonNull(outcome);
            Status tested = retire();
            if (failure != null) {
                throw Errhandler.RETURN.raise(rank, null, Mistake.of(failure));
            }
            if (status.cancelled) {
                super.cancel(false);
            } else {
                complete(tested != null ? tested : status);
            }
        } catch (Throwable e) {
            completeExceptionally(e);
        }
    }

    /** Completes the request as a test would, unless the program has. {@return a generalised request's own status} */
    private @Nullable Status retire() {
        try {
            Status status = isCurrent() ? request.testStatus() : null;
            return request instanceof Grequest ? status : null;
        } catch (MPIException e) {
            if (rank.isFinalized()) {
                return null;
            }
            throw e;
        }
    }

    private boolean isCurrent() {
        return Entries.call(rank, rank::unlessError, () -> request.isActive() && equals(request.future));
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (outcome == null && !rank.isFinalized()) {
            request.cancel();
        }
        Status status = outcome;
        if (status != null && status.cancelled) {
            retire();
            super.cancel(mayInterruptIfRunning);
        }
        return isCancelled();
    }
}
