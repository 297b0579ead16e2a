package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.Communicates.Flow;
import dev.verba.api.hook.Communicates.Kind;
import dev.verba.api.hook.Communicates.Side;
import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.Cursor;
import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The broadcast of the mpiJava API, whose receivers may have more room than the root has data. A short one costs no more
 * than any other. A long one is announced by an empty message and its length, so that all ranks pick one algorithm.
 */
final class LooseBroadcast {
    private LooseBroadcast() {}

    @MpiCall("MPI_Bcast")
    @Communicates(
            kind = Kind.COLLECTIVE,
            sent = @Side(flow = Flow.ONE_AT_ROOT, buffer = "buf"),
            received = @Side(flow = Flow.ONE_BESIDE_ROOT, buffer = "buf"),
            root = "root",
            comm = "comm")
    static void bcast(Span buf, int root, Comm comm) {
        CommState state = comm.state();
        if (state.communicator.remote() != null
                || Entries.broadcastIfShort(state, buf.memory(), buf.offsetBytes(), buf.count(), buf.exactType(), root)
                        == 0) {
            runLong(new Span(buf.memory(), buf.offsetBytes(), buf.count(), buf.exactType()), root, comm);
        }
    }

    /** {@return the bytes that were broadcast, or 0 if the root has too many} The lock is held. */
    static long runIfShort(CommState comm, @Nullable Object buffer, long offset, long count, Datatype type, int root) {
        CollectiveCall call = comm.collectives().newCall(Collective.BROADCAST);
        boolean isRoot = Roots.isHere(comm, call, root);
        call.output().whole().openAt(buffer, offset, count, Datatype.planOf(type, count), !isRoot);
        comm.collectives().broadcastIfShort(call, root);
        call.attend();
        call.start();
        comm.rank.progress.await(call);
        long bytes = call.vectorBytes();
        Outcomes.discard(call);
        return bytes;
    }

    private static void runLong(Span buf, int root, Comm comm) {
        long room = buf.sizeBytes();
        long bytes = comm.bcast(room, root);
        if (bytes == room || root == MPI.PROC_NULL) {
            comm.bcast(buf, root);
        } else if (bytes < room && bytes % (room / buf.count()) == 0) {
            comm.bcast(buf.slice(0, bytes / (room / buf.count())), root);
        } else {
            // Other ranks may need this one to pass all of it on.
            Span whole = new Span(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))], 0, bytes, MPI.BYTE);
            comm.bcast(whole, root);
            if (bytes > room) {
                throw comm.state().raise(Mistake.of(Failure.truncated(root, bytes, room)));
            }
            Cursor target = Spans.open(buf, true);
            target.copyFrom(Spans.open(whole, false), bytes);
        }
    }
}
