package dev.verba.tools.trace;

import dev.verba.tools.Calls;
import java.util.concurrent.locks.LockSupport;
import mpi.Comm;
import mpi.MPI;
import mpi.Status;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Completion;
import mpi.tool.ToolContext;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** Turns one rank's calls into slices and arrows. Any thread may call it. */
final class Tracer {
    /** What a rank that is killed outright can lose. */
    private static final long FLUSH_NANOS = 200_000_000;

    /** A call that takes so long can bear the search for its site. */
    private static final long LONG_CALL_NANOS = 200_000;

    private final TraceOutput output;
    private final Timeline timeline;
    private final MessageArrows arrows;
    private final Thread flusher;
    private volatile boolean recording = true;
    private volatile boolean ended;

    Tracer(ToolContext context, long initNanos) {
        output = new TraceOutput(context);
        timeline = new Timeline(context, ClockSync.epochNanos(context, initNanos), output);
        arrows = new MessageArrows(context.rank(), timeline);
        flusher = context.startThread("verba-trace", this::flushNowAndThen);
    }

    private void flushNowAndThen() {
        while (!ended) {
            timeline.flush();
            LockSupport.parkNanos(FLUSH_NANOS);
            var _ = Thread.interrupted();
        }
    }

    void addInit(Call call, long beginNanos) {
        Slice slice = timeline.open(call, "");
        slice.beginNanos = beginNanos;
        timeline.close(slice, "", false);
    }

    @Nullable
    Object intercept(Call call) {
        if (ended) {
            return call.proceed();
        }
        if (call.operation().equals("MPI_Pcontrol")) {
            recording = Calls.recordsAfter(call, recording);
            if (Calls.controlLevel(call) == Calls.FLUSH) {
                timeline.flush();
            }
        }
        // Messages are counted even while nothing is recorded, so that later ones still pair up.
        Slice slice = recording ? timeline.open(call, before(call.communication())) : null;
        arrows.begin(call, slice);
        Object result = null;
        Throwable thrown = null;
        try {
            result = call.proceed();
            return result;
        } catch (RuntimeException | Error e) {
            thrown = e;
            throw e;
        } finally {
            arrows.end(call, result, thrown, slice != null);
            if (slice != null) {
                boolean idle = thrown == null && Calls.foundNothing(call.operation(), result);
                timeline.close(slice, idle ? "" : after(call, slice, result, thrown), idle);
            }
        }
    }

    private static String before(@Nullable Communication what) {
        if (what == null) {
            return "";
        }
        Json arguments = new Json();
        Comm comm = what.comm();
        String name = comm == null ? "" : comm.getName();
        arguments.add("comm", name.isEmpty() ? Long.toHexString(what.commId()) : name);
        Transfer sent = what.sent();
        Transfer received = what.received();
        if (sent != null) {
            arguments.add("sent bytes", sent.bytes());
            address(arguments, "to", "tag", sent);
        }
        if (received != null) {
            address(arguments, "from", sent == null ? "tag" : "receive tag", received);
        }
        if (what.root() != MPI.UNDEFINED) {
            arguments.add("root", what.worldRank(what.root()));
        }
        return arguments.toString();
    }

    private static void address(Json arguments, String peerKey, String tagKey, Transfer transfer) {
        switch (transfer.worldPeer()) {
            case MPI.UNDEFINED -> {}
            case MPI.ANY_SOURCE -> arguments.add(peerKey, "any");
            case MPI.PROC_NULL -> arguments.add(peerKey, "nobody");
            default -> arguments.add(peerKey, transfer.worldPeer());
        }
        switch (transfer.tag()) {
            case MPI.UNDEFINED -> {}
            case MPI.ANY_TAG -> arguments.add(tagKey, "any");
            default -> arguments.add(tagKey, transfer.tag());
        }
    }

    private static String after(Call call, Slice slice, @Nullable Object result, @Nullable Throwable thrown) {
        Json arguments = new Json();
        Communication what = call.communication();
        if (thrown != null) {
            arguments.add("error", thrown.toString());
        } else if (what != null && what.form() == Communication.Form.BLOCKING && what.received() != null) {
            boolean probes = what.kind() == Communication.Kind.PROBE;
            arguments.add(
                    probes ? "found bytes" : "received bytes",
                    probes && result instanceof Status found
                            ? found.getLongCount(MPI.BYTE)
                            : Calls.receivedBytes(what, result));
        }
        if (System.nanoTime() - slice.beginNanos >= LONG_CALL_NANOS) {
            slice.addSiteTo(arguments);
        }
        return arguments.toString();
    }

    void completed(Completion completion) {
        arrows.completed(completion, recording);
    }

    void finish() {
        end(false);
        output.gather();
    }

    void aborted() {
        end(true);
        output.sayWhatIsLeft();
    }

    private void end(boolean aborted) {
        ended = true;
        LockSupport.unpark(flusher);
        arrows.endAll();
        timeline.end(aborted);
    }
}
