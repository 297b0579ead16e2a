package dev.verba.tools.trace;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Communication.Form;
import mpi.tool.Communication.Kind;
import mpi.tool.Completion;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Draws each message as an arrow, from the call that started its send to the call that completed its receive. The two
 * ranks work out the same id for it on their own. Any thread may call it.
 */
final class MessageArrows {
    /** The messages of one call or request, which is attached to it. The slice is null if it was not recorded. */
    private static final class Posting {
        final Communication what;
        final @Nullable Slice slice;
        MessageNumbers.@Nullable Entry send;
        MessageNumbers.@Nullable Entry receive;

        Posting(Communication what, @Nullable Slice slice) {
            this.what = what;
            this.slice = slice;
        }
    }

    private final int rank;
    private final Timeline timeline;
    private final MessageNumbers sends = new MessageNumbers();
    private final MessageNumbers receives = new MessageNumbers();
    private final Set<Posting> open = new LinkedHashSet<>();

    MessageArrows(int rank, Timeline timeline) {
        this.rank = rank;
        this.timeline = timeline;
    }

    void begin(Call call, @Nullable Slice slice) {
        Communication what = call.communication();
        if (what != null && what.form() != Form.PERSISTENT) {
            post(call, slice);
        } else if (call.operation().startsWith("MPI_Start")) {
            for (Request request : call.requests()) {
                // One that is still active is refused.
                Call origin = call.originOf(request);
                if (origin != null && origin.attachment() == null) {
                    post(origin, slice);
                }
            }
        }
    }

    /** A matched probe takes its message, so it counts as the receive. */
    private static boolean matches(String operation, Communication what) {
        return switch (operation) {
            case "MPI_Mprobe", "MPI_Improbe" -> true;
            case "MPI_Mrecv", "MPI_Imrecv" -> false;
            default -> what.kind() == Kind.MESSAGE || what.kind() == Kind.PARTITIONED;
        };
    }

    private void post(Call origin, @Nullable Slice slice) {
        Communication what = origin.communication();
        if (what != null && matches(origin.operation(), what)) {
            Posting posting = new Posting(what, slice);
            synchronized (this) {
                posting.send = post(sends, what, what.sent());
                posting.receive = post(receives, what, what.received());
                open.add(posting);
            }
            origin.attach(posting);
        }
    }

    private static MessageNumbers.@Nullable Entry post(
            MessageNumbers numbers, Communication what, @Nullable Transfer transfer) {
        return transfer == null || transfer.peer() == MPI.PROC_NULL
                ? null
                : numbers.post(new TracedEnvelope(
                        what.commId(), what.kind() == Kind.PARTITIONED, transfer.peer(), transfer.tag()));
    }

    void end(Call call, @Nullable Object result, @Nullable Throwable thrown, boolean recording) {
        if (call.attachment() instanceof Posting posting && (thrown != null || posting.what.form() == Form.BLOCKING)) {
            // Any other error comes before a byte has moved.
            boolean truncated = thrown instanceof MPIException error && error.getErrorClass() == MPI.ERR_TRUNCATE;
            boolean moved = truncated || (thrown == null && (result != null || posting.what.kind() != Kind.PROBE));
            settle(posting, moved, result instanceof Status status ? status : null, recording);
        }
    }

    void completed(Completion completion, boolean recording) {
        if (completion.origin().attachment() instanceof Posting posting) {
            completion.origin().attach(null);
            boolean freed = completion.outcome() == Completion.Outcome.FREED;
            boolean moved = completion.outcome() != Completion.Outcome.CANCELLED;
            settle(posting, moved, freed ? null : completion.status(), recording && !freed);
        }
    }

    /** Draws the sends that are still open, which their receivers may well have got. */
    synchronized void endAll() {
        List<Posting> left = new ArrayList<>(open);
        left.forEach(posting -> settle(posting, true, null, false));
        if (sends.isIncomplete() || receives.isIncomplete()) {
            timeline.note("some arrows are missing: too many tags, or too many messages behind an open request");
        }
    }

    private synchronized void settle(Posting posting, boolean moved, @Nullable Status status, boolean drawReceive) {
        open.remove(posting);
        Slice start = posting.slice;
        MessageNumbers.Entry send = posting.send;
        if (send != null) {
            int to = posting.what.worldRank(send.pattern.peer());
            sends.end(send, moved ? send.pattern : null, number -> {
                if (start != null && to >= 0) {
                    timeline.addArrowEnd(true, id(send.pattern, rank, to, number), start.lane, start.beginNanos + 1);
                }
            });
        }
        MessageNumbers.Entry receive = posting.receive;
        if (receive != null) {
            TracedEnvelope got =
                    status == null ? receive.pattern : receive.pattern.with(status.getSource(), status.getTag());
            int from = posting.what.worldRank(got.peer());
            long lane = drawReceive ? timeline.lane() : 0;
            long nanos = System.nanoTime();
            receives.end(receive, moved && got.isExact() ? got : null, number -> {
                if (drawReceive && from >= 0) {
                    timeline.addArrowEnd(false, id(got, from, rank, number), lane, nanos);
                }
            });
        }
    }

    private static long id(TracedEnvelope envelope, int from, int to, long number) {
        long hash = envelope.partitioned() ? 1 : 0;
        for (long part : new long[] {envelope.commId(), from, to, envelope.tag(), number}) {
            hash = (hash + part + 1) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        return hash;
    }
}
