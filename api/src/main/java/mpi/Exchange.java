package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.engine.message.Failure;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import java.lang.foreign.Arena;

/** Runs a send and a receive together. */
final class Exchange {
    private Exchange() {}

    /** {@return the receive's status} */
    static Status run(LocalRank rank, Send send, Receive receive) {
        Cursor outgoing = send.data();
        if (!outgoing.hasSameStart(receive.data())) {
            return runApart(rank, send, receive);
        }
        // Programs do pass one array for both, since Open MPI's bindings copy it first.
        try (Arena arena = Arena.ofConfined()) {
            long bytes = outgoing.length();
            long copy = arena.allocate(bytes).address();
            outgoing.pack(copy, bytes);
            outgoing.openNative(copy, bytes);
            return runApart(rank, send, receive);
        }
    }

    private static Status runApart(LocalRank rank, Send send, Receive receive) {
        send.start();
        receive.start();
        rank.progress.await(send);
        Failure sendFailure = send.failure();
        send.recycle();
        Status status = Outcomes.await(rank, receive);
        if (sendFailure != null) {
            throw Mistake.of(sendFailure);
        }
        return status;
    }
}
