package mpi;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One wait or test on an array of requests. The thread that called {@code Init} reuses its own. */
final class RequestSet {
    private static final Request[] NONE = {};

    final LocalRank rank;
    private final Condition all = new All();
    private Request[] requests = NONE;

    /** The requests before this index are ready or null, so a wait for all looks at each only once. */
    private int settled;

    /** What the engine's event count was when no request was ready, so that idle polls need not look again. */
    private long eventsSeen = -1;

    private @Nullable CommState failedComm;
    private @Nullable Failure firstFailure;
    private int failedIndex;
    private boolean peeking;

    private RequestSet(LocalRank rank) {
        this.rank = rank;
    }

    static RequestSet of(Request @Nullable [] requests) {
        if (requests == null) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_REQUEST, "The array of requests is null. Pass one."));
        }
        CommState any = null;
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] == null) {
                throw LocalRank.current()
                        .raise(new Mistake(
                                MPI.ERR_REQUEST,
                                "Element " + i + " of the " + requests.length
                                        + " requests is null. Fill unused places with MPI.REQUEST_NULL."));
            }
            any = any != null ? any : requests[i].comm;
        }
        LocalRank rank = any != null ? any.rank : LocalRank.current();
        RequestSet set = rank.lock.isFounder() ? rank.spareRequestSet : null;
        if (set == null) {
            set = new RequestSet(rank);
        } else {
            rank.spareRequestSet = null;
        }
        set.requests = requests;
        return set;
    }

    /** The call has ended with no failure. */
    private void recycle() {
        if (rank.lock.isFounder()) {
            requests = NONE;
            settled = 0;
            eventsSeen = -1;
            peeking = false;
            rank.spareRequestSet = this;
        }
    }

    /** {@return this, which will now report requests without completing them} */
    RequestSet peeking() {
        peeking = true;
        return this;
    }

    static int @Nullable [] indexes(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
    }

    /** {@return whether all were completed} Fills in their statuses, if given room for them. */
    boolean all(boolean wait, Status @Nullable [] statuses) {
        boolean completed = Entries.all(this, wait, statuses);
        recycle();
        return completed;
    }

    /** The lock is held. */
    boolean completeAll(boolean wait, Status @Nullable [] statuses) {
        if (!reach(all, wait, true)) {
            return false;
        }
        for (int i = 0; i < requests.length; i++) {
            if (statuses != null) {
                statuses[i] = requests[i].status();
            }
            if (requests[i].isReady()) {
                retire(i);
            }
        }
        throwFailureInStatus();
        return true;
    }

    /** {@return the status of one completed request, or null if none was ready} */
    @Nullable
    Status any(boolean wait) {
        Status completed = Entries.any(this, wait);
        recycle();
        return completed;
    }

    /** The lock is held. */
    @Nullable
    Status completeAny(boolean wait) {
        if (!reach(new Any(), wait, false)) {
            return null;
        }
        for (int i = 0; i < requests.length; i++) {
            if (requests[i].isReady()) {
                Status status = retireWithIndex(i);
                if (firstFailure != null) {
                    throw mistake(firstFailure);
                }
                return status;
            }
        }
        if (firstFailure != null) {
            throw mistake(firstFailure);
        }
        Status none = Status.empty();
        none.index = MPI.UNDEFINED;
        return none;
    }

    /** {@return the statuses of the completed requests, or null if none was active} */
    Status @Nullable [] some(boolean wait) {
        Status[] completed = Entries.some(this, wait);
        recycle();
        return completed;
    }

    /** The lock is held. */
    Status @Nullable [] completeSome(boolean wait) {
        if (!reach(new Any(), wait, false)) {
            return new Status[0];
        }
        List<Status> statuses = new ArrayList<>();
        for (int i = 0; i < requests.length; i++) {
            if (requests[i].isReady()) {
                statuses.add(retireWithIndex(i));
            }
        }
        throwFailureInStatus();
        return statuses.isEmpty() ? null : statuses.toArray(Status[]::new);
    }

    /** @param forAll whether others may still be pending when a request has failed */
    private boolean reach(Condition condition, boolean wait, boolean forAll) {
        if (!rank.failures.isWatching() || peeking) {
            return reach(condition, wait);
        }
        while (reach(new OrInterrupted(condition, forAll), wait)) {
            if (rank.progress.test(condition)) {
                return true;
            }
            for (int i = 0; i < requests.length; i++) {
                Operation operation = requests[i].operation;
                Failure death = operation == null ? null : operation.impediment();
                if (death != null) {
                    Mistake pending = Request.stillPending(death);
                    noteFailure(i, new Failure(death.kind(), pending.text(), pending));
                }
            }
            if (firstFailure != null || (forAll && Arrays.stream(requests).anyMatch(RequestSet::wasInterrupted))) {
                return true;
            }
        }
        return false;
    }

    private static boolean wasInterrupted(Request request) {
        return request.isReady() && isDoomed(request);
    }

    private static boolean isDoomed(Request request) {
        Failure failure = request.operation == null ? null : request.operation.failure();
        return failure != null && failure.isInterruption();
    }

    /** Also met by a death or a revocation, since the ranks that the other requests need may have gone off to recover. */
    private final class OrInterrupted implements Condition {
        private final Condition plain;
        private final boolean forAll;
        private long interruptionsSeen;
        private boolean impeded;
        private @Nullable Request doomed;

        OrInterrupted(Condition plain, boolean forAll) {
            this.plain = plain;
            this.forAll = forAll;
        }

        @Override
        public boolean isMet() {
            if (interruptionsSeen != rank.failures.interruptions()) {
                interruptionsSeen = rank.failures.interruptions();
                for (Request request : requests) {
                    impeded |= request.operation != null && request.operation.impediment() != null;
                    doomed = forAll && isDoomed(request) && (doomed == null || !doomed.isReady()) ? request : doomed;
                }
            }
            return plain.isMet() || impeded || (doomed != null && doomed.isReady());
        }

        @Override
        public boolean isHopeless(Departures departures) {
            return plain.isHopeless(departures);
        }
    }

    private boolean reach(Condition condition, boolean wait) {
        if (!wait) {
            return rank.progress.test(condition);
        }
        rank.progress.await(condition);
        return true;
    }

    private final class All implements Condition {
        @Override
        public boolean isMet() {
            return areAllSettled();
        }

        @Override
        public boolean isHopeless(Departures departures) {
            return Arrays.stream(requests, settled, requests.length)
                    .anyMatch(request -> request.isHopeless(departures));
        }
    }

    private final class Any implements Condition {
        @Override
        public boolean isMet() {
            return isAnyReadyOrNoneActive();
        }

        @Override
        public boolean isHopeless(Departures departures) {
            // It goes on past one that has hope, so that all the peers are asked at once.
            int hopeful = 0;
            for (Request request : requests) {
                if (request.isActive() && !request.isHopeless(departures)) {
                    hopeful++;
                }
            }
            return hopeful == 0 && !isMet();
        }
    }

    private boolean areAllSettled() {
        while (settled < requests.length && (requests[settled].isReady() || !requests[settled].isActive())) {
            settled++;
        }
        return settled == requests.length;
    }

    private boolean isAnyReadyOrNoneActive() {
        long events = rank.progress.events();
        if (events == eventsSeen) {
            return false;
        }
        boolean anyActive = false;
        for (Request request : requests) {
            if (request.isReady()) {
                return true;
            }
            anyActive |= request.isActive();
        }
        if (anyActive) {
            eventsSeen = events;
        }
        return !anyActive;
    }

    private Status retireWithIndex(int index) {
        Status status = requests[index].status();
        status.index = index;
        retire(index);
        return status;
    }

    private void retire(int index) {
        Failure failure = peeking ? null : requests[index].retire();
        if (failure != null) {
            noteFailure(index, failure);
        }
    }

    private void noteFailure(int index, Failure failure) {
        if (firstFailure == null) {
            firstFailure = failure;
            failedIndex = index;
            failedComm = requests[index].comm;
        }
    }

    /** A job that ends has the request's own error as its status; a caller is told that some request has one. */
    private void throwFailureInStatus() {
        if (firstFailure != null) {
            Mistake first = mistake(firstFailure);
            throw Objects.requireNonNull(failedComm).errhandler.endsJob()
                    ? first
                    : new Mistake(
                            MPI.ERR_IN_STATUS,
                            first.getMessage() + " (" + ErrorNames.of(first.errorClass) + ")",
                            first.getCause());
        }
    }

    private Mistake mistake(Failure failure) {
        Mistake own = Mistake.of(failure);
        return own.prefixed("Request " + failedIndex + " failed. ");
    }

    RuntimeException raise(Throwable caught) {
        return failedComm != null ? failedComm.raise(caught) : rank.raise(caught);
    }
}
