package mpi.pool;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import mpi.Comm;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * An executor whose tasks run on other ranks, each of which runs one at a time.
 *
 * {@snippet :
 * MpiExecutor.run(world, pool -> {
 *     List<Double> roots = pool.map(List.of(1.0, 4.0, 9.0), x -> Math.sqrt(x));
 * });
 * }
 *
 * <p>A task, all that it captures, and its result must be {@link Serializable}. A task is copied when it is submitted. What
 * it throws fails only its own future, and so does a task or result that cannot be serialised. A task is code, so the pool's
 * ranks trust each other, and no filter applies. Any thread may submit, and waits while 65,536 tasks or 256 MiB are queued.
 * The callbacks of futures run on virtual threads, and may submit tasks and wait for them.
 */
public final class MpiExecutor implements ExecutorService {
    /**
     * A task with a result.
     *
     * @param <T> the result's type
     */
    @FunctionalInterface
    public interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

    /** A task with no result. */
    @FunctionalInterface
    public interface Action extends Runnable, Serializable {}

    /**
     * What is applied to each item.
     *
     * @param <T> the items' type
     * @param <R> the results' type
     */
    @FunctionalInterface
    public interface Mapper<T extends @Nullable Object, R extends @Nullable Object> extends Serializable {
        /** {@return the item's result} */
        R apply(T item) throws Exception;
    }

    /**
     * What rank 0 does with the pool.
     *
     * @param <X> what it may throw
     */
    @FunctionalInterface
    public interface Body<X extends Exception> {
        /** Submits tasks, and uses their results. */
        void run(MpiExecutor pool) throws X;
    }

    private final TaskScheduler scheduler;

    private MpiExecutor(TaskScheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Is a whole program: it does {@link #run(Intracomm, Body)} on all ranks, within {@link MPI#run}. */
    public static void run(String @Nullable [] args, Body<Exception> body) throws MPIException {
        MPI.run(args, world -> run(world, body));
    }

    /**
     * Runs the body on rank 0 while the other ranks run its tasks. Every rank calls this, and returns once the body has
     * returned and all tasks have run. If the body throws, the tasks that have not started are cancelled. A lone rank runs the
     * tasks itself, on a second thread. Ranks that have died take no part.
     */
    public static <X extends Exception> void run(Intracomm comm, Body<X> body) throws X, MPIException {
        TaskCodec codec = new TaskCodec(body.getClass());
        // Unlike dup, this succeeds when ranks have died.
        Intracomm ranks = InnerCalls.get("MpiExecutor.run", comm::shrink);
        try {
            ranks.setName("MpiExecutor");
            ranks.setErrhandler(MPI.ERRORS_RETURN);
            if (ranks.getRank() > 0) {
                new PoolWorker(ranks, codec).serve();
                return;
            }
            try (MpiExecutor pool = new MpiExecutor(TaskScheduler.among(ranks, codec))) {
                pool.runBody(body);
            }
        } finally {
            InnerCalls.run("MpiExecutor.close", ranks::close);
        }
    }

    private <X extends Exception> void runBody(Body<X> body) throws X {
        try {
            body.run(this);
        } catch (Throwable e) {
            shutdownNow();
            throw e;
        }
    }

    /**
     * {@return a pool of so many new processes, by {@code MPI_Comm_spawn}} Only this rank calls it. They have its class
     * path, and end when the pool is closed, which Finalize does at the latest.
     */
    public static MpiExecutor spawn(int workers) throws MPIException {
        return spawn(workers, MPI.INFO_NULL);
    }

    /** {@return what {@link #spawn(int)} would, with hints for {@code MPI_Comm_spawn} and options for the workers' JVMs} */
    public static MpiExecutor spawn(int workers, Info hints, String... jvmOptions) throws MPIException {
        List<String> arguments = new ArrayList<>(List.of(jvmOptions));
        arguments.add(PoolWorker.class.getName());
        Intercomm children = InnerCalls.get(
                "MpiExecutor.spawn",
                () -> MPI.COMM_SELF.spawn("java", arguments.toArray(String[]::new), workers, hints, 0, null));
        children.setName("MpiExecutor");
        children.setErrhandler(MPI.ERRORS_RETURN);
        MpiExecutor pool = new MpiExecutor(TaskScheduler.over(children, new TaskCodec(MpiExecutor.class)));
        int key = Comm.createKeyval(null, (_, _, _) -> pool.close());
        MPI.COMM_SELF.setAttr(key, 0);
        Comm.freeKeyval(key);
        return pool;
    }

    /** {@return how many workers are alive, as far as this rank knows} */
    public int workers() {
        return scheduler.workers();
    }

    /** Says how often a task runs again after its worker has died. At first it is 2. It then fails with a {@link TaskException}. */
    public void setMaxReruns(int reruns) {
        if (reruns < 0) {
            throw new IllegalArgumentException("The number of reruns is " + reruns + ". Use 0 or more.");
        }
        scheduler.maxReruns = reruns;
    }

    /** Says whether a line on standard error counts the tasks. At first it does if that is a terminal. */
    public void setProgressShown(boolean shown) {
        scheduler.progress.setShown(shown);
    }

    /** {@return the future of a lambda's result} */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
        return submit((Callable<T>) task);
    }

    /** {@return the future of a lambda that has no result} */
    public CompletableFuture<@Nullable Void> submit(Action task) {
        return submit((Runnable) task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return start(task, null);
    }

    @Override
    public CompletableFuture<@Nullable Void> submit(Runnable task) {
        Objects.requireNonNull(task);
        return start(task instanceof Callable<?> ? (Action) task::run : task, null);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return submit(task).thenApply(_ -> result);
    }

    /** Runs a lambda whose failure goes to this thread's handler of uncaught exceptions. */
    public void execute(Action task) {
        execute((Runnable) task);
    }

    /**
     * {@inheritDoc}
     *
     * @throws RejectedExecutionException also if the task cannot be serialised, as those of {@code
     *     CompletableFuture.supplyAsync} cannot
     */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void execute(Runnable task) {
        if (task instanceof Future<?>) {
            throw new RejectedExecutionException("A future of this JVM cannot be completed on another rank. Use the"
                    + " pool's submit in place of supplyAsync, runAsync or a completion service.");
        }
        CompletableFuture<@Nullable Void> future = submit(task);
        if (future instanceof PoolTask<?> sent && sent.bytes == 0) {
            throw new RejectedExecutionException(future.exceptionNow().getMessage(), future.exceptionNow());
        }
        Thread caller = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = caller.getUncaughtExceptionHandler();
        future.whenComplete((_, thrown) -> {
            if (thrown != null && !future.isCancelled()) {
                handler.uncaughtException(caller, thrown);
            }
        });
    }

    private <T extends @Nullable Object> PoolTask<T> start(Object task, @Nullable BlockingQueue<PoolTask<T>> finished) {
        PoolTask<T> future = new PoolTask<>(scheduler.calls, 0, finished);
        future.encode(Objects.requireNonNull(task), scheduler.codec, true);
        scheduler.submit(future);
        return future;
    }

    /**
     * {@return the function's result for each item, in order} Each worker gets one copy of the function, and the items in
     * batches that size themselves.
     *
     * @throws CompletionException with the first failure as its cause. The items that have not started are then left out.
     */
    public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
            Iterable<T> items, Mapper<T, R> function) {
        return new MappedItems<>(scheduler, items.spliterator(), function, false)
                .toList(items instanceof Collection<?>);
    }

    /** {@return what {@link #map(Iterable, Mapper)} would, for a stream of items, such as an {@code IntStream}} */
    public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
            BaseStream<T, ?> items, Mapper<T, R> function) {
        return new MappedItems<>(scheduler, items.spliterator(), function, false).toList(false);
    }

    /**
     * {@return the function's results in the order of the items} It reads only a few batches for each worker ahead of its
     * own reader, so the items may be endless. A failure is thrown in its result's place, as a {@link CompletionException}.
     * Closing the stream cancels the items that have not started.
     */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
            Iterable<T> items, Mapper<T, R> function) {
        return stream(items.spliterator(), function, true);
    }

    /** {@return what {@link #stream(Iterable, Mapper)} would, for a stream of items} */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
            BaseStream<T, ?> items, Mapper<T, R> function) {
        return stream(items.spliterator(), function, true).onClose(items::close);
    }

    /** {@return what {@link #stream(Iterable, Mapper)} would, but with each result as soon as it is there} */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> streamUnordered(
            Iterable<T> items, Mapper<T, R> function) {
        return stream(items.spliterator(), function, false);
    }

    /** {@return what {@link #streamUnordered(Iterable, Mapper)} would, for a stream of items} */
    public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> streamUnordered(
            BaseStream<T, ?> items, Mapper<T, R> function) {
        return stream(items.spliterator(), function, false).onClose(items::close);
    }

    private <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
            Spliterator<T> items, Mapper<T, R> function, boolean inOrder) {
        MappedItems<T, R> mapping = new MappedItems<>(scheduler, items, function, inOrder);
        return StreamSupport.stream(mapping, false).onClose(mapping::cancel);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return invokeAll(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        long start = System.nanoTime();
        BlockingQueue<PoolTask<T>> finished = new LinkedBlockingQueue<>();
        List<Future<T>> futures = new ArrayList<>();
        try {
            tasks.forEach(task -> futures.add(start(task, finished)));
            int left = futures.size();
            while (left > 0 && next(finished, start, unit.toNanos(timeout)) != null) {
                left--;
            }
            return futures;
        } finally {
            futures.forEach(future -> future.cancel(false));
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new ExecutionException(e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("There are no tasks. Give at least one.");
        }
        long start = System.nanoTime();
        BlockingQueue<PoolTask<T>> finished = new LinkedBlockingQueue<>();
        List<Future<T>> futures = new ArrayList<>();
        try {
            tasks.forEach(task -> futures.add(start(task, finished)));
            for (int left = futures.size(); ; left--) {
                Future<T> done = next(finished, start, unit.toNanos(timeout));
                if (done == null) {
                    throw new TimeoutException("No task has succeeded in time.");
                }
                if (done.state() == Future.State.SUCCESS || left == 1) {
                    return done.get();
                }
            }
        } catch (CancellationException e) {
            throw new ExecutionException(e);
        } finally {
            futures.forEach(future -> future.cancel(false));
        }
    }

    private static <T extends @Nullable Object> @Nullable Future<T> next(
            BlockingQueue<PoolTask<T>> finished, long startNanos, long timeoutNanos) throws InterruptedException {
        return finished.poll(timeoutNanos - (System.nanoTime() - startNanos), TimeUnit.NANOSECONDS);
    }

    @Override
    public void shutdown() {
        scheduler.shutdown(false);
    }

    /** Cancels the tasks that no worker has been given. The others run to their end. Returns an empty list. */
    @Override
    public List<Runnable> shutdownNow() {
        scheduler.shutdown(true);
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return scheduler.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return scheduler.ended.getCount() == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return scheduler.ended.await(timeout, unit);
    }
}
