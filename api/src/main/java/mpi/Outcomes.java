package mpi;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Receipt;

/** Reads how a completed operation went. */
final class Outcomes {
    private Outcomes() {}

    /** Recycles the operation, and throws its failure. */
    static void discard(Operation operation) {
        Failure failure = operation.failure();
        operation.recycle();
        if (failure != null) {
            throw Mistake.of(failure);
        }
    }

    /** The same, but a rank's death is no error. {@return whether none came between} */
    static boolean discardDespiteDeaths(Operation operation) {
        Failure failure = operation.failure();
        if (failure != null && failure.isInterruption()) {
            operation.recycle();
            return false;
        }
        discard(operation);
        return true;
    }

    /** Starts a receive, waits for it, recycles it, and throws its failure. {@return its status} */
    static Status run(LocalRank rank, Operation receive) {
        receive.attend();
        receive.start();
        rank.progress.await(receive);
        Status status = statusOf(receive);
        discard(receive);
        return status;
    }

    static Status statusOf(Operation operation) {
        Status status = operation instanceof Receipt receive
                ? new Status(receive.source(), receive.tag(), receive.receivedBytes())
                : Status.empty();
        status.note = operation instanceof Receipt receive ? receive.note() : 0;
        status.cancelled = operation.isCancelled();
        return status;
    }
}
