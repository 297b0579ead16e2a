package mpi;

import dev.verba.engine.message.Failure;
import dev.verba.engine.message.Operation;
import dev.verba.engine.message.Receive;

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

    /** Waits for a started receive, recycles it, and throws its failure. {@return its status} */
    static Status await(LocalRank rank, Receive receive) {
        rank.progress.await(receive);
        Status status = statusOf(receive);
        discard(receive);
        return status;
    }

    static Status statusOf(Operation operation) {
        Status status = operation instanceof Receive receive
                ? new Status(receive.source(), receive.tag(), receive.receivedBytes())
                : Status.empty();
        status.cancelled = operation.isCancelled();
        return status;
    }
}
