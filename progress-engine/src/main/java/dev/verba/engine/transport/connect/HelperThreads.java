package dev.verba.engine.transport.connect;

import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on a few daemon threads, which end as soon as no task waits. Unlike an executor's, its close waits until
 * the threads themselves are gone, and runs the waiting tasks, interrupted, so that they release their sockets.
 */
final class HelperThreads implements AutoCloseable {
    private static final int MAX_THREADS = 8;
    private static final Duration END_TIME = Duration.ofSeconds(30);

    private final String name;
    private final Thread.UncaughtExceptionHandler guard;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private final Set<HelperThread> threads = new HashSet<>();
    private int working;
    private boolean closed;

    HelperThreads(String name, Thread.UncaughtExceptionHandler guard) {
        this.guard = guard;
        this.name = name;
    }

    /** The caller bounds the tasks: there is one for each peer at most. */
    synchronized void run(Runnable task) {
        waiting.add(task);
        if (working < MAX_THREADS) {
            threads.removeIf(thread -> !thread.isAlive());
            HelperThread thread = new HelperThread(name, guard, this::work);
            thread.start();
            threads.add(thread);
            working++;
        }
    }

    private void work() {
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        Runnable task = waiting.poll();
        if (task == null) {
            working--;
        } else if (closed) {
            Thread.currentThread().interrupt();
        }
        return task;
    }

    @Override
    public void close() {
        List<HelperThread> started;
        synchronized (this) {
            closed = true;
            started = List.copyOf(threads);
        }
        started.forEach(HelperThread::cancel);
        started.forEach(HelperThreads::awaitEnd);
    }

    static void awaitEnd(Thread thread) {
        Uninterruptibly.join(thread, END_TIME);
    }
}
