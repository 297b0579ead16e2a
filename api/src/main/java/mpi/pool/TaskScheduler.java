package mpi.pool;

import dev.verba.engine.serial.Parcel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Received;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's side of a pool. Each worker has at most one batch. Whichever thread finds both a task and an idle worker starts the
 * send, and the scheduler's own thread receives the replies. That thread is in MPI only while one is due.
 */
final class TaskScheduler {
    private static final int MAX_QUEUED_TASKS = 1 << 16;
    private static final long MAX_QUEUED_BYTES = 256 << 20;

    private static final class Worker {
        final int rank;

        /** The group whose function it has. */
        @Nullable
        TaskGroup group;

        Worker(int rank) {
            this.rank = rank;
        }
    }

    private record Batch(Worker worker, List<PoolTask<?>> tasks, Request send) {}

    final TaskCodec codec;
    final TaskGroup calls = new TaskGroup(null);
    final ProgressLine progress = new ProgressLine();
    final CountDownLatch ended = new CountDownLatch(1);
    volatile int maxReruns = 2;

    private final Comm comm;
    private final Deliveries deliveries = new Deliveries();
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition hasWork = lock.newCondition();
    private final Condition hasRoom = lock.newCondition();
    private final ArrayDeque<PoolTask<?>> queue = new ArrayDeque<>();
    private final ArrayDeque<Worker> idle = new ArrayDeque<>();
    private final Map<Integer, Batch> running = new HashMap<>();
    private long queuedBytes;
    private volatile int living;
    private volatile boolean isShutdown;
    private boolean isCancelling;

    /** Why no task can run any more. */
    private @Nullable Throwable breakdown;

    private TaskScheduler(Comm comm, TaskCodec codec, IntStream workers) {
        this.comm = comm;
        this.codec = codec;
        workers.mapToObj(Worker::new).forEach(idle::add);
        living = idle.size();
    }

    static TaskScheduler among(Intracomm ranks, TaskCodec codec) {
        if (ranks.getSize() > 1) {
            return new TaskScheduler(ranks, codec, IntStream.range(1, ranks.getSize())).start(() -> {});
        }
        var own = CompletableFuture.runAsync(new PoolWorker(ranks, codec)::serve, step -> startThread("worker", step));
        return new TaskScheduler(ranks, codec, IntStream.of(0)).start(own::join);
    }

    static TaskScheduler over(Intercomm children, TaskCodec codec) {
        return new TaskScheduler(children, codec, IntStream.range(0, children.getRemoteSize()))
                .start(() -> InnerCalls.despiteDeaths(children::disconnect));
    }

    private static void startThread(String name, Runnable step) {
        Thread.ofPlatform().name("verba-pool-" + name).daemon().start(step);
    }

    private TaskScheduler start(Runnable afterwards) {
        startThread("scheduler", () -> {
            try {
                while (awaitBatch()) {
                    InnerCalls.run("MpiExecutor.awaitResults", this::receive);
                }
                InnerCalls.run("MpiExecutor.close", () -> {
                    stopWorkers();
                    afterwards.run();
                });
            } catch (RuntimeException | Error e) {
                locked(() -> breakDown(e));
            } finally {
                deliveries.await();
                ended.countDown();
            }
        });
        return this;
    }

    int workers() {
        return living;
    }

    boolean isShutdown() {
        return isShutdown;
    }

    void submit(PoolTask<?> task) {
        lock.lock();
        try {
            while (!isShutdown && (queue.size() >= MAX_QUEUED_TASKS || queuedBytes >= MAX_QUEUED_BYTES)) {
                hasRoom.awaitUninterruptibly();
            }
            if (isShutdown) {
                throw new RejectedExecutionException("The pool has been shut down. Submit tasks before it is closed.");
            }
            if (breakdown != null) {
                task.completeExceptionally(breakdown);
            } else if (!task.isDone()) {
                queue.addLast(task);
                queuedBytes += task.bytes;
                progress.add();
                dispatch();
            }
        } finally {
            lock.unlock();
        }
    }

    void shutdown(boolean cancels) {
        locked(() -> {
            isShutdown = true;
            isCancelling |= cancels;
            dispatch();
            hasWork.signal();
            hasRoom.signalAll();
        });
    }

    /** Gives each idle worker a batch. Batches shrink as the queue does, so that all workers finish together. */
    private void dispatch() {
        if (isCancelling) {
            deliveries.fail(drainQueue(), () -> new CancellationException("The pool was shut down."));
        }
        while (!idle.isEmpty() && !queue.isEmpty()) {
            TaskGroup group = queue.getFirst().group;
            int most = Math.min(group.batchSize(), Math.ceilDiv(queue.size(), 2 * living - 1));
            List<PoolTask<?>> tasks = takeBatch(group, most);
            if (!tasks.isEmpty()) {
                send(idle.removeFirst(), group, tasks);
            }
            hasRoom.signalAll();
        }
    }

    /** A task whose worker has died goes alone, so that if it was the cause, no other is blamed again. */
    private List<PoolTask<?>> takeBatch(TaskGroup group, int most) {
        List<PoolTask<?>> tasks = new ArrayList<>(most);
        long bytes = 0;
        while (tasks.size() < most && !queue.isEmpty()) {
            PoolTask<?> next = queue.getFirst();
            boolean fits = tasks.isEmpty()
                    || (next.losses + tasks.getFirst().losses == 0 && bytes + next.bytes <= TaskGroup.BATCH_BYTES);
            if (!fits || !next.group.equals(group)) {
                break;
            }
            queuedBytes -= queue.removeFirst().bytes;
            if (next.isDone()) {
                progress.drop(1);
            } else {
                tasks.add(next);
                bytes += next.bytes;
            }
        }
        return tasks;
    }

    private void send(Worker worker, TaskGroup group, List<PoolTask<?>> tasks) {
        List<Parcel> order = new ArrayList<>(2 + tasks.size());
        if (group.function == null) {
            order.add(orderOf(TaskCodec.Kind.CALLS));
        } else if (group.equals(worker.group)) {
            order.add(orderOf(TaskCodec.Kind.SAME_FUNCTION));
        } else {
            order.addAll(List.of(orderOf(TaskCodec.Kind.NEW_FUNCTION), group.function));
            worker.group = group;
        }
        tasks.forEach(task -> order.add(task.parcel()));
        Request send = InnerCalls.get(
                "MpiExecutor.submit", () -> comm.iSend(TaskCodec.spanOf(order), worker.rank, TaskCodec.ORDER_TAG));
        running.put(worker.rank, new Batch(worker, tasks, send));
        hasWork.signal();
    }

    private Parcel orderOf(TaskCodec.Kind kind) {
        return codec.encode(kind, "The order");
    }

    /** {@return false once no reply will be due again} */
    private boolean awaitBatch() {
        lock.lock();
        try {
            while (running.isEmpty() && !isShutdown) {
                hasWork.awaitUninterruptibly();
            }
            return !running.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    private void receive() {
        try {
            Received<List<Parcel>> reply = codec.receive(comm, MPI.ANY_SOURCE, TaskCodec.REPLY_TAG);
            locked(() -> onReply(reply));
        } catch (MPIException e) {
            if (e.getErrorClass() != MPI.ERR_PROC_FAILED) {
                throw e;
            }
            comm.ackFailed();
            try (Group failed = comm.getFailed();
                    Group workers = comm instanceof Intercomm children ? children.getRemoteGroup() : comm.getGroup()) {
                int[] dead = Group.translateRanks(
                        failed, IntStream.range(0, failed.getSize()).toArray(), workers);
                locked(() -> onDeaths(dead));
            }
        }
    }

    private void onReply(Received<List<Parcel>> reply) {
        int rank = reply.source();
        Batch batch = running.remove(rank);
        if (batch == null) {
            return; // The news of its worker's death has overtaken it.
        }
        InnerCalls.despiteDeaths(batch.send::waitFor);
        idle.addLast(batch.worker);
        List<Parcel> parcels = reply.value();
        long replyBytes = reply.status().getLongCount(MPI.BYTE);
        if (parcels.isEmpty()) {
            progress.drop(batch.tasks.size());
            deliveries.fail(batch.tasks, () -> TaskCodec.noRoom("a batch of results", reply.status()));
            dispatch();
            return;
        }
        List<PoolTask<?>> done = batch.tasks.subList(0, parcels.size() - 1);
        if (codec.decode(parcels.getFirst(), rank) instanceof Long nanos) {
            done.getFirst()
                    .group
                    .learn(
                            done.size(),
                            nanos,
                            replyBytes
                                    + done.stream()
                                            .mapToLong(task -> task.bytes)
                                            .sum());
        } else {
            batch.worker.group = null;
        }
        requeue(batch.tasks.subList(done.size(), batch.tasks.size()));
        dispatch();
        progress.advance(done.size());
        deliveries.start(done, i -> done.get(i).finish(parcels.get(1 + i), rank, codec));
    }

    private void onDeaths(int[] dead) {
        for (int rank : dead) {
            idle.removeIf(worker -> worker.rank == rank);
            Batch lost = running.remove(rank);
            if (lost != null) {
                InnerCalls.despiteDeaths(lost.send::waitFor);
                rerun(lost.tasks, rank);
            }
        }
        living = idle.size() + running.size();
        if (living == 0) {
            breakDown(new TaskException("All of the pool's workers have died, so the task cannot run.", null));
        }
        dispatch();
    }

    private void rerun(List<PoolTask<?>> tasks, int rank) {
        int most = maxReruns;
        tasks.forEach(task -> task.losses++);
        requeue(tasks.stream().filter(task -> task.losses <= most).toList());
        List<PoolTask<?>> spent =
                tasks.stream().filter(task -> task.losses > most).toList();
        progress.drop(spent.size());
        deliveries.fail(
                spent,
                () -> new TaskException(
                        "The task's worker, rank " + rank + ", has died, and the task has had its " + most
                                + " reruns. If the task is not the cause, allow more with setMaxReruns.",
                        null));
    }

    private void requeue(List<PoolTask<?>> tasks) {
        for (PoolTask<?> task : tasks.reversed()) {
            queue.addFirst(task);
            queuedBytes += task.bytes;
        }
    }

    private List<PoolTask<?>> drainQueue() {
        List<PoolTask<?>> tasks = new ArrayList<>(queue);
        queue.clear();
        queuedBytes = 0;
        progress.drop(tasks.size());
        hasRoom.signalAll();
        return tasks;
    }

    private void breakDown(Throwable cause) {
        breakdown = cause;
        running.values().forEach(batch -> requeue(batch.tasks));
        running.clear();
        deliveries.fail(drainQueue(), () -> cause);
    }

    /** No other thread uses the workers any more. */
    private void stopWorkers() {
        progress.end();
        List<Parcel> stop = List.of(orderOf(TaskCodec.Kind.STOP));
        for (Worker worker : idle) {
            InnerCalls.despiteDeaths(() -> comm.send(TaskCodec.spanOf(stop), worker.rank, TaskCodec.ORDER_TAG));
        }
    }

    private void locked(Runnable step) {
        lock.lock();
        try {
            step.run();
        } finally {
            lock.unlock();
        }
    }
}
