package dev.verba.tools.jfr;

import dev.verba.tools.Calls;
import dev.verba.tools.ReportFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import mpi.Status;
import mpi.tool.Call;
import mpi.tool.Communication;
import mpi.tool.Completion;
import mpi.tool.ToolContext;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** One rank's recording, with the JDK's default settings. Any thread may call it. */
final class Recorder {
    /** Beyond this, the oldest events are dropped. */
    private static final long MAX_BYTES = 250 << 20;

    /** What the requests that a thread's present call has completed have received. */
    private static final ThreadLocal<long[]> COMPLETED_BYTES = ThreadLocal.withInitial(() -> new long[1]);

    private final int rank;
    private final Recording recording;
    private volatile boolean enabled = true;

    Recorder(ToolContext context) {
        rank = context.rank();
        String stem = ReportFiles.agreeOnName(context, "jfr") + "-rank";
        Path file = context.folder().resolve(stem + rank + ".jfr");
        try {
            recording = new Recording(Configuration.getConfiguration("default"));
            recording.setDestination(file);
        } catch (IOException e) {
            throw ReportFiles.cannotWrite(file, e);
        } catch (ParseException e) {
            throw new IllegalStateException("The JDK's default.jfc is damaged.", e);
        }
        recording.setName("MPI rank " + rank);
        recording.setMaxSize(MAX_BYTES);
        recording.setDumpOnExit(true);
        recording.enable(CallEvent.class).withoutThreshold();
        recording.start();
        // Starting takes a while, which should not show as the program's first wait.
        context.world().barrier();
        if (rank == 0) {
            System.err.println(
                    "[verba] jfr: writing " + file + (context.size() == 1 ? "" : ", and its like on each rank's host"));
        }
    }

    @Nullable
    Object intercept(Call call) {
        if (call.operation().equals("MPI_Pcontrol")) {
            enabled = Calls.recordsAfter(call, enabled);
        }
        if (!enabled) {
            return call.proceed();
        }
        long[] completedBytes = COMPLETED_BYTES.get();
        long earlierBytes = completedBytes[0];
        CallEvent event = new CallEvent();
        Object result = null;
        event.begin();
        try {
            result = call.proceed();
            return result;
        } catch (RuntimeException | Error e) {
            event.error = e.toString();
            throw e;
        } finally {
            event.end();
            if (event.shouldCommit() && (event.error != null || !Calls.foundNothing(call.operation(), result))) {
                event.receivedBytes = completedBytes[0] - earlierBytes;
                describe(event, call, result);
                event.commit();
            }
        }
    }

    private void describe(CallEvent event, Call call, @Nullable Object result) {
        event.operation = call.operation();
        event.rank = rank;
        Communication what = call.communication();
        if (what == null) {
            return;
        }
        Transfer sent = what.sent();
        Transfer addressed = sent != null ? sent : what.received();
        int peer = addressed != null && addressed.peer() >= 0 ? addressed.peer() : what.root();
        int tag = addressed == null ? -1 : addressed.tag();
        if (sent == null && what.kind() != Communication.Kind.FILE && result instanceof Status status) {
            peer = status.getSource();
            tag = status.getTag();
        }
        event.peer = what.worldRank(peer) >= 0 ? what.worldRank(peer) : event.peer;
        event.tag = tag >= 0 ? tag : event.tag;
        if (event.error == null && what.form() != Communication.Form.PERSISTENT) {
            event.sentBytes = Calls.sentBytes(what);
            event.receivedBytes = what.form() == Communication.Form.BLOCKING ? Calls.receivedBytes(what, result) : 0;
        }
    }

    void completed(Completion completion) {
        Communication what = completion.origin().communication();
        if (what != null && completion.outcome() == Completion.Outcome.DONE) {
            COMPLETED_BYTES.get()[0] += Calls.receivedBytes(what, completion.status());
        }
    }

    /** Stopping writes the file. While the JVM exits, Flight Recorder does that itself, and must not be raced. */
    synchronized void stop() {
        if (!isJvmExiting() && recording.getState() == RecordingState.RUNNING) {
            // On a thread of its own: Flight Recorder writes through channels, which an interrupt would close.
            CompletableFuture.runAsync(recording::stop, task -> new Thread(task, "verba-jfr").start())
                    .join();
        }
    }

    private static boolean isJvmExiting() {
        try {
            var _ = Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }
}
