package dev.verba.api.tooling;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.HookedRank;
import dev.verba.api.hook.ThreadState;
import dev.verba.engine.Engine;
import dev.verba.engine.diagnostics.Log;
import dev.verba.engine.os.ExitHook;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.tool.Tool;
import org.jspecify.annotations.Nullable;

/** Makes one rank's tools, starts and finishes them, and tells them if the rank ends otherwise. */
final class Lifecycle {
    private final HookedRank rank;
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean leaving = new AtomicBoolean();
    private final AtomicBoolean finishing = new AtomicBoolean();
    private volatile @Nullable ExitHook exitHook;

    /** Those that have started and not finished, the latest first. */
    private final Deque<Tool> running = new ConcurrentLinkedDeque<>();

    private final IdentityHashMap<Tool, Intracomm> worlds = new IdentityHashMap<>();
    private List<Tool> tools = List.of();

    /** Why there are no tools. It is said once there is a job to end. */
    private @Nullable String refusal;

    Lifecycle(HookedRank rank) {
        this.rank = rank;
        ThreadState state = ThreadState.current();
        boolean wasInProgram = state.setInProgram(false);
        try {
            tools = ToolChoice.named(Hook.toolNames());
        } catch (IllegalArgumentException e) {
            refusal = e.getMessage();
        } finally {
            state.setInProgram(wasInProgram);
        }
    }

    List<Tool> tools() {
        return tools;
    }

    void start() {
        if (started.getAndSet(true)) {
            return;
        }
        Engine engine = Objects.requireNonNull(rank.engine());
        if (refusal != null) {
            abort(engine, refusal);
        }
        engine.beforeAbort(this::aborted);
        exitHook = new ExitHook(this::exiting);
        for (Tool tool : tools) {
            try {
                Intracomm world = (Intracomm) rank.newWorld();
                worlds.put(tool, world);
                tool.start(new RankContext(engine, world, new RankInspector(rank, engine, tools.indexOf(tool))));
            } catch (RuntimeException | LinkageError e) {
                fail(engine, tool, "start", e);
            }
            running.addFirst(tool);
        }
    }

    void finish() {
        Engine engine = rank.engine();
        if (engine == null || finishing.getAndSet(true)) {
            return;
        }
        for (Tool tool = running.peekFirst(); tool != null; tool = running.peekFirst()) {
            try {
                tool.finish();
            } catch (RuntimeException e) {
                if (e instanceof MPIException error
                        && (error.getErrorClass() == MPI.ERR_PROC_FAILED || error.getErrorClass() == MPI.ERR_REVOKED)) {
                    finishAlone(engine, tool, error);
                } else {
                    fail(engine, tool, "finish", e);
                }
            }
            running.remove(tool);
        }
        removeExitHook();
    }

    /** The job has outlived a rank that the tool needed. It saves what it can, as at an abort, and no other rank waits for it. */
    private void finishAlone(Engine engine, Tool tool, MPIException error) {
        Objects.requireNonNull(worlds.get(tool)).revoke();
        if (error.getErrorClass() == MPI.ERR_PROC_FAILED) {
            engine.diagnostics()
                    .notice("the tool " + tool.name() + " cannot make its whole report, since a rank has died.");
        }
        tool.aborted();
    }

    void leaving() {
        if (!leaving.getAndSet(true)) {
            running.forEach(Tool::leaving);
        }
    }

    void failing() {
        running.forEach(Tool::failing);
    }

    private void removeExitHook() {
        ExitHook hook = exitHook;
        if (hook != null) {
            hook.remove();
        }
    }

    private void exiting() {
        if (!rank.leavesAtExit()) {
            aborted();
        }
    }

    /** A second thread waits here for the first, since it would go on to halt the process. */
    synchronized void aborted() {
        ThreadState state = ThreadState.current();
        boolean wasInProgram = state.setInProgram(false);
        for (Tool tool = running.pollFirst(); tool != null; tool = running.pollFirst()) {
            try {
                tool.aborted();
            } catch (RuntimeException e) {
                Log.show("[verba] The tool " + tool.name() + " failed as the job ended: " + e);
            }
        }
        state.setInProgram(wasInProgram);
        removeExitHook();
    }

    private static void fail(Engine engine, Tool tool, String step, Throwable cause) {
        StringWriter text = new StringWriter();
        if (cause instanceof UncheckedIOException) {
            text.write(String.valueOf(cause.getMessage()));
        } else {
            cause.printStackTrace(new PrintWriter(text));
        }
        abort(engine, "The tool " + tool.name() + " could not " + step + ": " + text);
    }

    private static void abort(Engine engine, String text) {
        engine.abort(1, "[verba] rank " + engine.bootstrap().rank() + ": " + text);
    }
}
