package dev.verba.engine.membership;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.os.ExitHook;
import dev.verba.engine.p2p.Closes;
import dev.verba.engine.p2p.Closes.Close;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Standstill;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finishes what a rank's {@link Closes} have left undone when they gave way, and ends a job that they cannot save. */
public final class Closing implements Standstill.Program {
    /** An uncaught exception ends the job within this time, and says more than the library can. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private record Remainder(Close close, Operation meeting, Runnable rest) {}

    private final ProgramView program;
    private final Progress progress;
    private final Diagnostics diagnostics;
    private final Closes closes;
    private final @Nullable ThreadGroup threads;
    private final boolean ownsProcess;
    private final Queue<CompletableFuture<Void>> background = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean aborting = new AtomicBoolean();

    // Guarded by the engine's lock.
    private final List<Remainder> remainders = new ArrayList<>();
    private boolean finalizing;
    private boolean warned;

    /**
     * @param threads the rank's if it shares its JVM with other ranks, and otherwise null
     * @param ownsProcess whether it may hold up the process's exit
     */
    public Closing(
            ProgramView program,
            Messenger messenger,
            Diagnostics diagnostics,
            @Nullable ThreadGroup threads,
            boolean ownsProcess) {
        this.ownsProcess = ownsProcess;
        this.program = program;
        this.progress = messenger.progress();
        this.diagnostics = diagnostics;
        this.closes = messenger.closes();
        this.threads = threads;
    }

    /** Begins to close a handle. The lock is held. */
    public Close begin(Evidence needed) {
        Close close = closes.begin(needed);
        finishRemainders();
        return close;
    }

    /**
     * Starts the meeting, waits for it and does the rest. If the close gives way, a later one does the rest. The lock is
     * held.
     *
     * @return false if it has given way
     */
    public boolean meet(Close close, Operation meeting, Runnable rest) {
        meeting.start();
        if (close.await(progress, meeting)) {
            rest.run();
            return true;
        }
        remainders.add(new Remainder(close, meeting, rest));
        return false;
    }

    /**
     * Begins a wait of Finalize. Other ranks may yet need this one for its earlier closes, so those come first. The lock is
     * held.
     *
     * @return false if it has given way
     */
    public boolean settle(Close finalize) {
        finalizing = true;
        while (!remainders.isEmpty()) {
            if (!finalize.await(progress, remainders.getFirst().meeting)) {
                return false;
            }
            finishRemainders();
        }
        return true;
    }

    private void finishRemainders() {
        List<Remainder> met =
                remainders.stream().filter(one -> one.meeting.isMet()).toList();
        remainders.removeAll(met);
        for (Remainder remainder : met) {
            remainder.close.forget();
            try {
                remainder.rest.run();
            } catch (RuntimeException e) {
                // The call that is now running is not at fault.
                diagnostics.notice("A close that had given way has failed: " + e.getMessage());
            }
        }
    }

    /**
     * Ends the job shortly, since this rank waits for a peer that may be in Finalize. The lock is held.
     *
     * @param culprit may be {@link Messenger#ANY}
     */
    void abortForWaitOn(int culprit, String text, Throwable site) {
        if (!aborting.get()) {
            closes.release(culprit);
        }
        abortShortly(ErrorClass.OTHER, text, site);
    }

    /** Ends the job, unless an exception that a close has held up does so first. The lock is held. */
    public void abortShortly(int status, String text, Throwable site) {
        if (!aborting.getAndSet(true)) {
            closes.release();
            inBackground("verba-abort", () -> {
                sleep(GRACE);
                if (closes.areReleasedByPeer()) { // It knew first, and the checker knows more.
                    sleep(GRACE.multipliedBy(2));
                }
                program.abort(status, text, site);
            });
        }
    }

    private static void sleep(Duration time) {
        long deadline = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = deadline - System.nanoTime()) {
            var _ = Thread.interrupted();
            LockSupport.parkNanos(left);
        }
    }

    /** A process of the rank's own does not exit before the work is done, even by {@code System.exit}. */
    public void inBackground(String name, Runnable work) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        background.add(done);
        ExitHook hook = ownsProcess ? new ExitHook(done::join) : null;
        Thread.ofPlatform().name(name).daemon(false).start(() -> {
            try {
                work.run();
            } catch (JobAbortedError | CompletionException _) {
                // The job has ended, and whoever ended it has said why.
            } finally {
                done.complete(null);
                if (hook != null) {
                    hook.remove();
                }
            }
        });
    }

    /** Waits for what {@link #inBackground} has started. */
    public void awaitBackground() {
        for (var work = background.poll(); work != null; work = background.poll()) {
            work.join();
        }
    }

    @Override
    public boolean hasOtherActiveThreads(Set<Thread> parked) {
        Set<Thread> inCalls = new HashSet<>(parked);
        inCalls.add(Thread.currentThread());
        return !finalizing && BlockedThreads.stamp(threads, inCalls).isEmpty();
    }

    @Override
    public boolean hasUnfinishedFutures() {
        return !program.unfinishedFutures().isEmpty();
    }

    @Override
    public void standsStill(boolean proven) {
        String call = remainders.isEmpty() && finalizing ? "called MPI.Finalize" : "closed a window or a file";
        String advice = " Every rank must make that call, and before it every call that others wait for.";
        if (proven) {
            Throwable site = new Throwable();
            abortShortly(ErrorClass.OTHER, "has " + call + ", and all ranks wait for each other." + advice, site);
        } else if (!warned) {
            warned = true;
            diagnostics.notice("has " + call + ", and for 10 s no rank has made progress. If the job hangs,"
                    + " an exception may have left a try block on this rank." + advice);
        }
    }
}
