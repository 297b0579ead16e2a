package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.api.hook.RequestWatcher;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has been started. A wait or a successful test completes it, after which the request is null. The
 * library holds the buffer until then, even if the request is dropped or freed.
 */
public class Request implements Freeable {
    /** Stands for the status in a call that returns none. */
    private static final Status UNSEEN = Status.empty();

    /** Null only for {@link MPI#REQUEST_NULL}. */
    final @Nullable CommState comm;

    /** Null while the request is not active. Guarded by the engine's lock. */
    @Nullable
    Operation operation;

    /** Null unless a tool has seen the call that made it. */
    @Nullable
    RequestWatcher watcher;

    /** Null unless the program has asked for the future of the current run. Guarded by the engine's lock. */
    @Nullable
    RequestFuture future;

    Request(@Nullable CommState comm, @Nullable Operation operation) {
        this.comm = comm;
        this.operation = operation;
    }

    /** {@return whether there is something to wait for} */
    final boolean isActive() {
        return operation != null;
    }

    /** {@return whether it is active and could be completed now} */
    final boolean isReady() {
        return operation != null && operation.isMet();
    }

    /** {@return whether it is active and waits for a rank that will do no more} */
    final boolean isHopeless(Departures departures) {
        return operation != null && !operation.isMet() && operation.isHopeless(departures);
    }

    Status status() {
        return operation == null ? Status.empty() : Outcomes.statusOf(operation);
    }

    /** Completes a request that is ready. Returns its failure, if it had one. */
    @Nullable
    Failure retire() {
        Operation finished = Objects.requireNonNull(operation);
        Failure failure = finished.failure();
        if (watcher != null) {
            tellWatcher(status(), failure != null, false);
        }
        operation = null;
        // With a future, another thread may complete the request while the program's own still waits on the operation.
        if (!isPersistent() && future == null) {
            finished.recycle();
        }
        return failure;
    }

    final void tellWatcher(Status status, boolean failed, boolean freed) {
        RequestWatcher told = watcher;
        if (told != null) {
            watcher = isPersistent() && !freed ? told : null;
            told.ended(this, status, failed, freed);
        }
    }

    /** {@return whether it can be started again} */
    boolean isPersistent() {
        return false;
    }

    /** Lets go of the operation. If that is unfinished, a disconnect of its communicator will wait for it. */
    void drop() {
        if (comm != null && operation != null && !operation.isMet()) {
            comm.communicator.leaveUnattended(operation);
        }
        if (operation != null) {
            tellWatcher(Status.empty(), false, true);
        }
        watcher = null;
        operation = null;
    }

    enum Query {
        WAIT(true, false),
        WAIT_FOR_STATUS(true, true),
        TEST(false, false),
        TEST_FOR_STATUS(false, true),
        PEEK(false, true);

        final boolean waits;
        final boolean wantsStatus;

        Query(boolean waits, boolean wantsStatus) {
            this.waits = waits;
            this.wantsStatus = wantsStatus;
        }
    }

    /** {@return the status, or null if the operation has not finished} */
    private @Nullable Status query(Query query) {
        if (comm == null) {
            return LocalCalls.call(Status::empty);
        }
        return Entries.query(comm, this, query);
    }

    /** The lock is held. */
    final @Nullable Status answer(CommState owner, Query query) {
        Operation pending = operation;
        if (pending == null) {
            return Status.empty();
        }
        if (owner.rank.failures.isWatching()) {
            requireUnimpeded(owner.rank.progress, pending, query.waits);
        }
        if (query.waits) {
            owner.rank.progress.await(pending);
        } else if (!owner.rank.progress.test(pending)) {
            return null;
        }
        Status status = query.wantsStatus ? status() : UNSEEN;
        Failure failure = query == Query.PEEK || operation == null ? null : retire();
        if (failure != null) {
            throw Mistake.of(failure);
        }
        return status;
    }

    /** Throws, and leaves the request active, if it is a wildcard receive that an unacknowledged death may have left waiting. */
    private static void requireUnimpeded(Progress progress, Operation pending, boolean wait) {
        do {
            if (wait && !pending.isMet()) {
                progress.await(
                        Condition.of(() -> pending.isMet() || pending.impediment() != null, pending::isHopeless));
            }
            Failure death = pending.impediment() == null || progress.test(pending) ? null : pending.impediment();
            if (death != null) {
                throw stillPending(death);
            }
        } while (wait && !pending.isMet());
    }

    static Mistake stillPending(Failure death) {
        return new Mistake(MPI.ERR_PROC_FAILED_PENDING, death.text() + " The request is still active.");
    }

    /** Waits until the operation has finished. */
    @MpiCall("MPI_Wait")
    public final void waitFor() throws MPIException {
        query(Query.WAIT);
    }

    /** Waits until the operation has finished. Returns its status. */
    @MpiCall("MPI_Wait")
    public final Status waitStatus() throws MPIException {
        return Objects.requireNonNull(query(Query.WAIT_FOR_STATUS));
    }

    /** {@return whether the operation has finished} It does not wait. */
    @MpiCall("MPI_Test")
    public final boolean test() throws MPIException {
        return query(Query.TEST) != null;
    }

    /** {@return the status if the operation has finished, otherwise null} */
    @MpiCall("MPI_Test")
    public final @Nullable Status testStatus() throws MPIException {
        return query(Query.TEST_FOR_STATUS);
    }

    /** {@return the status if the operation has finished, otherwise null} The request stays as it is. */
    @MpiCall("MPI_Request_get_status")
    public final @Nullable Status getStatus() throws MPIException {
        return query(Query.PEEK);
    }

    /**
     * {@return a future that completes, with the status, when {@code MPI_Wait} would return} The progress thread runs
     * meanwhile, so nobody need poll. The future completes the request, which needs no wait; a persistent one may then be
     * started again, and gives a new future.
     *
     * <p>Callbacks run on a virtual thread, and may make any MPI call. An error goes to the error handler, and then fails
     * the future. Cancelling the request cancels the future. Cancelling the future calls {@link #cancel}, and returns true
     * only if the operation is withdrawn at once, as an unmatched receive is; otherwise the future ends as the operation does.
     */
    public final CompletableFuture<Status> toFuture() throws MPIException {
        CommState owner = comm != null ? comm : LocalRank.current().world;
        return owner.locked(_ -> {
            if (future == null && operation != null) {
                future = RequestFuture.watch(this, operation, owner.rank);
            }
            return future != null ? future : CompletableFuture.completedFuture(Status.empty());
        });
    }

    /** Asks to withdraw a send or receive that is not matched yet. It must still be waited for, or freed. */
    @MpiCall("MPI_Cancel")
    public final void cancel() throws MPIException {
        CommState owner = comm != null ? comm : LocalRank.current().world;
        owner.runLocked(_ -> {
            if (operation == null && future != null) {
                return; // Its future may complete it at any moment, so the program cannot know.
            }
            if (operation == null) {
                throw new Mistake(MPI.ERR_REQUEST, "The request is not active, so it cannot be cancelled.");
            }
            operation.cancel();
        });
        afterCancel();
    }

    /** Runs outside the engine's lock. */
    void afterCancel() {}

    /** Lets the operation finish by itself. On a null request it does nothing. */
    @Override
    @MpiCall("MPI_Request_free")
    public void free() throws MPIException {
        if (comm != null && !isNull()) {
            comm.runLocked(_ -> drop());
        }
    }

    /** {@return whether it has been completed or freed} */
    @Override
    public final boolean isNull() {
        return operation == null && !isPersistent();
    }

    /** Waits for one of the requests. Returns its index, or {@link MPI#UNDEFINED} if all are null. */
    @MpiCall("MPI_Waitany")
    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** Waits for one of the requests. Returns its status, whose index is {@link MPI#UNDEFINED} if all are null. */
    @MpiCall("MPI_Waitany")
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return Objects.requireNonNull(RequestSet.of(requests).any(true));
    }

    /** {@return the index of a request that has finished, or {@link MPI#UNDEFINED}} */
    @MpiCall("MPI_Testany")
    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** {@return what {@link #waitAnyStatus} would, or null if that would wait} */
    @MpiCall("MPI_Testany")
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return RequestSet.of(requests).any(false);
    }

    /** Waits for all the requests. */
    @MpiCall("MPI_Waitall")
    public static void waitAll(Request[] requests) throws MPIException {
        RequestSet.of(requests).all(true, null);
    }

    /** Waits for all the requests. Returns their statuses. */
    @MpiCall("MPI_Waitall")
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        RequestSet set = RequestSet.of(requests);
        Status[] statuses = new Status[requests.length];
        set.all(true, statuses);
        return statuses;
    }

    /** {@return whether all the requests have finished} Only then are they completed. */
    @MpiCall("MPI_Testall")
    public static boolean testAll(Request[] requests) throws MPIException {
        return RequestSet.of(requests).all(false, null);
    }

    /** {@return the statuses if all the requests have finished, otherwise null} */
    @MpiCall("MPI_Testall")
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        RequestSet set = RequestSet.of(requests);
        Status[] statuses = new Status[requests.length];
        return set.all(false, statuses) ? statuses : null;
    }

    /** Waits for at least one of the requests. Returns the indexes of those finished, or null if all are null. */
    @MpiCall("MPI_Waitsome")
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return RequestSet.indexes(waitSomeStatus(requests));
    }

    /** Waits for at least one of the requests. Returns the statuses of those finished, or null if all are null. */
    @MpiCall("MPI_Waitsome")
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return RequestSet.of(requests).some(true);
    }

    /** {@return the indexes of the requests that have finished, perhaps none, or null if all are null} */
    @MpiCall("MPI_Testsome")
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return RequestSet.indexes(testSomeStatus(requests));
    }

    /** {@return the statuses of the requests that have finished, perhaps none, or null if all are null} */
    @MpiCall("MPI_Testsome")
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return RequestSet.of(requests).some(false);
    }

    /** {@return what {@link #testAnyStatus} would} The requests stay as they are. */
    @MpiCall("MPI_Request_get_status_any")
    public static @Nullable Status getStatusAny(Request[] requests) throws MPIException {
        return RequestSet.of(requests).peeking().any(false);
    }

    /** {@return what {@link #testAllStatus} would} The requests stay as they are. */
    @MpiCall("MPI_Request_get_status_all")
    public static Status @Nullable [] getStatusAll(Request[] requests) throws MPIException {
        RequestSet set = RequestSet.of(requests).peeking();
        Status[] statuses = new Status[requests.length];
        return set.all(false, statuses) ? statuses : null;
    }

    /** {@return what {@link #testSomeStatus} would} The requests stay as they are. */
    @MpiCall("MPI_Request_get_status_some")
    public static Status @Nullable [] getStatusSome(Request[] requests) throws MPIException {
        return RequestSet.of(requests).peeking().some(false);
    }
}
