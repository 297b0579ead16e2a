package dev.verba.engine.os;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Blocks in ways that an interrupt neither ends nor turns into a spin. The flag is kept for the program. */
public final class Uninterruptibly {
    private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    /** Work that may block. */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object, E extends Exception> {
        T run() throws E;
    }

    /** Work that may block, and has no result. */
    @FunctionalInterface
    public interface Action<E extends Exception> {
        void run() throws E;
    }

    private Uninterruptibly() {}

    /**
     * Runs work that an interrupt would break, as it closes any NIO channel in use. Clearing the flag first would not stop
     * one that comes meanwhile, so the work goes to a {@link HelperThread}. What it throws is thrown here.
     */
    public static <T extends @Nullable Object, E extends Exception> T call(Task<T, E> task) throws E {
        if (Thread.currentThread() instanceof HelperThread) {
            return task.run();
        }
        Outcome<T, E> outcome = new Outcome<>(task);
        Thread helper = new HelperThread("verba-io", outcome, outcome);
        helper.start();
        join(helper, FOREVER);
        return outcome.get();
    }

    public static <E extends Exception> void run(Action<E> action) throws E {
        var _ = call(() -> {
            action.run();
            return true;
        });
    }

    /** Like {@link #call}, for a plain {@link java.net.Socket}, which an interrupt closes only under a virtual thread. */
    public static <T> T callOnSocket(Task<T, IOException> task) throws IOException {
        return Thread.currentThread().isVirtual() ? call(task) : task.run();
    }

    /** Waits for a thread to end, but no longer than the limit. */
    public static void join(Thread thread, Duration limit) {
        boolean interrupted = false;
        long start = System.nanoTime();
        for (Duration left = limit; thread.isAlive() && left.isPositive(); ) {
            try {
                var _ = thread.join(left);
            } catch (InterruptedException _) {
                interrupted = true;
            }
            left = limit.minusNanos(System.nanoTime() - start);
        }
        restore(interrupted);
    }

    public static void sleep(Duration time) {
        long deadline = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = deadline - System.nanoTime()) {
            parkNanos(left);
        }
    }

    /** Like {@link LockSupport#parkNanos}, but an earlier interrupt does not cut it short. */
    public static void parkNanos(long nanos) {
        boolean interrupted = Thread.interrupted();
        if (interrupted) {
            LockSupport.parkNanos(
                    1); // Setting the flag also granted the permit, which would end the next park at once.
        }
        LockSupport.parkNanos(nanos);
        restore(interrupted);
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class Outcome<T extends @Nullable Object, E extends Exception>
            implements Runnable, Thread.UncaughtExceptionHandler {
        private final Task<T, E> task;
        private @Nullable T result;
        private @Nullable Throwable thrown;

        Outcome(Task<T, E> task) {
            this.task = task;
        }

        @Override
        public void run() {
            try {
                result = task.run();
            } catch (Exception e) {
                thrown = e;
            }
        }

        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            thrown = error;
        }

        @SuppressWarnings({"unchecked", "NullAway"
        }) // The task has returned a T, or thrown an E or something unchecked.
        T get() throws E {
            if (thrown instanceof Error error) {
                throw error;
            }
            if (thrown != null) {
                throw (E) thrown;
            }
            return result;
        }
    }
}
