package mpi.pool;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Spliterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One function over many items. The thread that takes its results submits the items, a few batches ahead. */
final class MappedItems<T extends @Nullable Object, R extends @Nullable Object> implements Spliterator<R> {
    private static final int BATCHES_AHEAD = 4;
    private static final int MAX_AHEAD = 1 << 20;

    private final TaskScheduler scheduler;
    private final Spliterator<T> items;
    private final TaskGroup group;

    /** The tasks whose results have not been taken. */
    private final SequencedSet<PoolTask<R>> pending = new LinkedHashSet<>();

    /** Null if the results are taken in order. */
    private final @Nullable BlockingQueue<PoolTask<R>> finished;

    private final Consumer<T> submitter = this::submit;

    /** How many items are known to be still to come. */
    private long announced;

    private long submitted;
    private boolean isExhausted;
    private boolean copiesItems = true;

    MappedItems(TaskScheduler scheduler, Spliterator<T> items, MpiExecutor.Mapper<T, R> function, boolean inOrder) {
        this.scheduler = scheduler;
        this.items = items;
        try {
            group = new TaskGroup(scheduler
                    .codec
                    .encode(Objects.requireNonNull(function), "The function")
                    .snapshot());
        } catch (TaskException e) {
            throw new CompletionException(e);
        }
        finished = inOrder ? null : new LinkedBlockingQueue<>();
        announced = Math.max(0, items.getExactSizeIfKnown());
        scheduler.progress.announce(announced);
    }

    /** {@return all results in order} Items that all exist already cannot change meanwhile, and need no copy. */
    @SuppressWarnings("NullAway") // Every place is filled in the end.
    List<R> toList(boolean itemsExist) {
        copiesItems = !itemsExist;
        List<R> results = new ArrayList<>();
        try {
            for (PoolTask<R> task = next(); task != null; task = next()) {
                while (results.size() <= task.index) {
                    results.add(null);
                }
                results.set((int) task.index, resultOf(task));
            }
            return results;
        } finally {
            cancel();
        }
    }

    @Override
    public boolean tryAdvance(Consumer<? super R> action) {
        PoolTask<R> task = next();
        if (task != null) {
            action.accept(resultOf(task));
        }
        return task != null;
    }

    /** {@return the task whose result comes next, or null at the end} */
    private @Nullable PoolTask<R> next() {
        long ahead = Math.min(MAX_AHEAD, (long) BATCHES_AHEAD * Math.max(1, scheduler.workers()) * group.batchSize());
        while (!isExhausted && pending.size() < ahead) {
            isExhausted = !items.tryAdvance(submitter);
        }
        if (pending.isEmpty()) {
            return null;
        }
        try {
            PoolTask<R> task = finished == null ? pending.getFirst() : finished.take();
            pending.remove(task);
            return task;
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private void submit(T item) {
        PoolTask<R> task = new PoolTask<>(group, submitted++, finished);
        task.encode(item, scheduler.codec, copiesItems);
        scheduler.submit(task);
        pending.add(task);
        if (announced > 0) {
            announced--;
            scheduler.progress.announce(-1);
        }
    }

    private R resultOf(PoolTask<R> task) {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw new CompletionException("Item " + task.index + " failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private CancellationException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        cancel();
        CancellationException cancelled =
                new CancellationException("The thread was interrupted while it waited for results.");
        cancelled.initCause(cause);
        return cancelled;
    }

    /** Leaves out the items that have not started. */
    void cancel() {
        isExhausted = true;
        CancellationException reason = new CancellationException();
        pending.forEach(task -> task.completeExceptionally(reason));
        pending.clear();
        scheduler.progress.announce(-announced);
        announced = 0;
    }

    @Override
    public @Nullable Spliterator<R> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return Long.MAX_VALUE;
    }

    @Override
    public int characteristics() {
        return finished == null ? ORDERED : 0;
    }
}
