package mpi.pool;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Completes futures on virtual threads, so that a callback which waits holds up neither the scheduler nor another future.
 */
final class Deliveries {
    private static final long POLL_NANOS = 200_000;

    private final ThreadFactory threads =
            Thread.ofVirtual().name("verba-pool-results").factory();
    private final ArrayDeque<List<PoolTask<?>>> unfinished = new ArrayDeque<>();

    /** Has each task completed, by a step that is given its place in the list. */
    synchronized void start(List<PoolTask<?>> tasks, IntConsumer completion) {
        prune();
        unfinished.addLast(tasks);
        threads.newThread(() -> deliver(tasks, completion)).start();
    }

    void fail(List<PoolTask<?>> tasks, Supplier<Throwable> reason) {
        if (!tasks.isEmpty()) {
            start(tasks, i -> tasks.get(i).completeExceptionally(reason.get()));
        }
    }

    private void deliver(List<PoolTask<?>> tasks, IntConsumer completion) {
        List<Integer> awaited = new ArrayList<>();
        for (int i = 0; i < tasks.size(); i++) {
            tasks.get(i).parcel = null;
            if (tasks.get(i).getNumberOfDependents() == 0) {
                completion.accept(i);
            } else {
                awaited.add(i);
            }
        }
        if (!awaited.isEmpty()) {
            int last = awaited.removeLast();
            awaited.forEach(i -> threads.newThread(() -> completion.accept(i)).start());
            completion.accept(last);
        }
    }

    /** Waits until all the futures are done, though their callbacks may not be. Nothing signals that moment. */
    void await() {
        while (!prune()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** {@return whether none is left} */
    private synchronized boolean prune() {
        while (!unfinished.isEmpty()
                && unfinished.getFirst().reversed().stream().allMatch(CompletableFuture::isDone)) {
            unfinished.removeFirst();
        }
        return unfinished.isEmpty();
    }
}
