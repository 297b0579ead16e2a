package dev.verba.engine.progress;

import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.params.Param;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Polls the engine while the program is away. It stands aside while one of the program's threads is waiting, since that
 * thread polls with less delay.
 */
public final class ProgressThread {
    public static final Param<Boolean> ASYNC_PROGRESS = Param.flag(
            "mpi_async_progress",
            false,
            "Move messages on in a thread of the library's own while the program computes. Every call then takes a lock.");

    private static final long MIN_SLEEP_NANOS = 20_000;
    private static final long MAX_SLEEP_NANOS = 1_000_000;
    private static final long ABSENCE_NANOS = 100_000_000;

    /** Bounds how long it keeps the program's threads out. */
    private static final int POLLS_A_TURN = 16;

    private final Trouble trouble;
    private final EngineLock lock;
    private final Progress progress;
    private @Nullable Thread thread;
    private int users;
    private volatile boolean stopped;
    private final AtomicReference<@Nullable Thread> watcher = new AtomicReference<>();

    public ProgressThread(Progress progress, Trouble trouble) {
        this.trouble = trouble;
        this.lock = progress.lock();
        this.progress = progress;
    }

    /** Keeps the thread running until the matching {@link #release}. */
    public void acquire() {
        users++;
        if (thread == null) {
            // All that escapes it is the end of a job whose process lives on, of which the program learns otherwise.
            thread = Thread.ofPlatform()
                    .name("verba-progress")
                    .daemon()
                    .uncaughtExceptionHandler((_, _) -> {})
                    .start(this::run);
        }
    }

    /**
     * Has it run for good once the program has stayed outside the engine for a while. Until then the rank needs no help, and its calls
     * take no lock. Any thread may call it.
     */
    public void acquireOnceAway() {
        if (watcher.get() == null) {
            Thread made = new HelperThread("verba-progress", (_, error) -> trouble.broken(error), this::awaitAbsence);
            if (watcher.compareAndSet(null, made)) {
                made.start();
            }
        }
    }

    private void awaitAbsence() {
        for (boolean away = false; !stopped; ) {
            if (away) {
                try (var _ = lock.enter()) {
                    if (!stopped) {
                        acquire();
                    }
                }
                return;
            }
            long events = progress.events();
            Uninterruptibly.parkNanos(ABSENCE_NANOS);
            away = !lock.isFounderInside() && progress.events() == events;
        }
    }

    public void release() {
        users--;
    }

    /** After this it polls no more, whoever has acquired it. */
    public void stop() {
        stopped = true;
        LockSupport.unpark(watcher.get());
        users = 0;
    }

    /** The program's handler for uncaught exceptions might swallow one, and then its futures would never complete. */
    private void run() {
        try {
            pollUntilReleased();
        } catch (RuntimeException | Error e) {
            trouble.broken(e);
        }
    }

    /** {@return how many polls have found work} The lock is held. */
    private int takeTurn() {
        int polls = 0;
        try {
            while (polls < POLLS_A_TURN && progress.pollInBackground()) {
                polls++;
            }
            return polls;
        } catch (VirtualMachineError | LinkageError e) {
            lock.brokenBy = e;
            throw e;
        }
    }

    private void pollUntilReleased() {
        long sleepNanos = MIN_SLEEP_NANOS;
        while (true) {
            // Taking the lock would only hold up a thread that is polling anyway.
            while (progress.hasBeenDriven()) {
                sleepNanos = Math.min(2 * sleepNanos, MAX_SLEEP_NANOS / 2);
                Uninterruptibly.parkNanos(sleepNanos);
            }
            int polls;
            try (var _ = lock.enter()) {
                if (users <= 0 || lock.brokenBy != null) {
                    thread = null;
                    return;
                }
                polls = takeTurn();
            }
            sleepNanos = polls > 0 ? MIN_SLEEP_NANOS : Math.min(sleepNanos + sleepNanos / 8, MAX_SLEEP_NANOS);
            if (polls < POLLS_A_TURN || lock.hasQueuedThreads()) {
                Uninterruptibly.parkNanos(sleepNanos);
            }
        }
    }
}
