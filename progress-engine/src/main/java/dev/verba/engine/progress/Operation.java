package dev.verba.engine.progress;

import org.jspecify.annotations.Nullable;

/** Work that is started, goes on while the engine is polled, and completes once. It can then be started again. */
public abstract class Operation implements Condition {
    protected final Progress progress;

    @Nullable
    Composite parent;

    /** See {@link #attend}. */
    boolean attended;

    private boolean done;
    private boolean cancelled;
    private @Nullable Failure failure;
    private @Nullable Runnable listener;

    protected Operation(Progress progress) {
        this.progress = progress;
    }

    /** Starts it, or starts it again once it has completed. It may complete before this returns. */
    public abstract void start();

    /** Promises, before a start, that the calling thread will wait in the engine until that run has completed. */
    public final void attend() {
        attended = true;
    }

    /** {@return the operation of which this run is a part} */
    public final @Nullable Composite parent() {
        return parent;
    }

    protected final boolean isAttended() {
        return attended;
    }

    /** The user's code will run before this run completes, and could do anything that its thread can. */
    protected final void disregardAttendance() {
        attended = false;
    }

    /** {@return whether it has completed} */
    @Override
    public final boolean isMet() {
        return done;
    }

    public final @Nullable Failure failure() {
        return failure;
    }

    /** {@return a death that may keep it from ever completing, though it need not, or null} */
    public @Nullable Failure impediment() {
        return null;
    }

    public final boolean isCancelled() {
        return cancelled;
    }

    /** Runs the listener once, when this run completes or now if it has. It runs inside the engine, so it must be brief. */
    public final void whenComplete(Runnable once) {
        if (done) {
            once.run();
        } else {
            listener = once;
        }
    }

    /** Asks for it to be withdrawn. It completes either way; {@link #isCancelled} then tells which. */
    public void cancel() {}

    /** Gives a completed operation back for reuse, and lets go of its buffers. Optional. */
    public void recycle() {}

    protected final void begin() {
        done = false;
        cancelled = false;
        failure = null;
    }

    /** Notes a failure. The operation still runs to its end, so that no peer is left waiting. */
    protected final void fail(Failure first) {
        if (failure == null) {
            failure = first;
        }
    }

    /** Takes back a failure that has turned out not to matter. */
    protected final void forgive() {
        failure = null;
    }

    protected final void markCancelled() {
        cancelled = true;
    }

    protected final void complete() {
        done = true;
        attended = false;
        progress.noteEvent();
        Runnable once = listener;
        if (once != null) {
            listener = null;
            once.run();
        }
        Composite whole = parent;
        if (whole != null) {
            parent = null;
            whole.partCompleted(this);
        }
    }
}
