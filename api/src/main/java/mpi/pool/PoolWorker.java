package mpi.pool;

import dev.verba.engine.serial.Parcel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import mpi.Comm;
import mpi.Intercomm;
import mpi.MPI;
import mpi.Received;
import org.jspecify.annotations.Nullable;

/** Runs the batches that rank 0 of a communicator sends, until it is told to stop. */
final class PoolWorker {
    private final Comm comm;
    private final TaskCodec codec;

    /** The last one that was sent, or why it could not be read. */
    private MpiExecutor.Mapper<@Nullable Object, ?> function = _ -> null;

    PoolWorker(Comm comm, TaskCodec codec) {
        this.comm = comm;
        this.codec = codec;
    }

    /** The program of a spawned worker. */
    public static void main(String[] args) {
        MPI.run(args, _ -> {
            Intercomm parent = Intercomm.getParent();
            parent.setName("MpiExecutor");
            parent.setErrhandler(MPI.ERRORS_RETURN);
            new PoolWorker(parent, new TaskCodec(PoolWorker.class)).serve();
            InnerCalls.run("MpiExecutor.close", () -> InnerCalls.despiteDeaths(parent::disconnect));
        });
    }

    void serve() {
        while (true) {
            Received<List<Parcel>> order =
                    InnerCalls.get("MpiExecutor.awaitTasks", () -> codec.receive(comm, 0, TaskCodec.ORDER_TAG));
            List<Parcel> parcels = order.value();
            if (parcels.isEmpty()) {
                reply(null, List.of(codec.encodeFailure(TaskCodec.noRoom("a worker's task", order.status()))));
                continue;
            }
            switch ((TaskCodec.Kind) Objects.requireNonNull(codec.decode(parcels.getFirst(), 0))) {
                case CALLS -> run(parcels.subList(1, parcels.size()), PoolWorker::call);
                case NEW_FUNCTION -> {
                    function = decodeFunction(parcels.get(1));
                    run(parcels.subList(2, parcels.size()), function);
                }
                case SAME_FUNCTION -> run(parcels.subList(1, parcels.size()), function);
                case STOP -> {
                    return;
                }
            }
        }
    }

    @SuppressWarnings("unchecked") // It is only given its own items.
    private MpiExecutor.Mapper<@Nullable Object, ?> decodeFunction(Parcel parcel) {
        try {
            return (MpiExecutor.Mapper<@Nullable Object, ?>) Objects.requireNonNull(codec.decode(parcel, 0));
        } catch (TaskException e) {
            return _ -> {
                throw e;
            };
        }
    }

    private static @Nullable Object call(@Nullable Object task) throws Exception {
        if (task instanceof Callable<?> callable) {
            return callable.call();
        }
        ((Runnable) Objects.requireNonNull(task)).run();
        return null;
    }

    /** Stops early if the batch turns out slow or large, so that the rest can go to other workers. */
    private void run(List<Parcel> tasks, MpiExecutor.Mapper<@Nullable Object, ?> work) {
        List<Parcel> outcomes = new ArrayList<>(tasks.size());
        long start = System.nanoTime();
        long bytes = 0;
        for (int i = 0; ; i++) {
            Parcel outcome = outcomeOf(tasks.get(i), work);
            bytes += outcome.bytes();
            long nanos = System.nanoTime() - start;
            boolean isLast =
                    i + 1 == tasks.size() || nanos > 2 * TaskGroup.BATCH_NANOS || bytes > TaskGroup.BATCH_BYTES;
            // The next task may reuse this one's arrays.
            outcomes.add(isLast ? outcome : outcome.snapshot());
            if (isLast) {
                reply(nanos, outcomes);
                return;
            }
        }
    }

    private Parcel outcomeOf(Parcel task, MpiExecutor.Mapper<@Nullable Object, ?> work) {
        try {
            Object result = work.apply(codec.decode(task, 0));
            // Kotlin's value for no result is not serialisable.
            boolean isUnit = result != null && result.getClass().getName().equals("kotlin.Unit");
            return codec.encode(isUnit ? null : result, "The task's result");
        } catch (Throwable e) {
            return codec.encodeFailure(e);
        } finally {
            Thread.interrupted(); // It was meant for this task alone.
        }
    }

    private void reply(@Nullable Long nanos, List<Parcel> outcomes) {
        List<Parcel> reply = new ArrayList<>(1 + outcomes.size());
        reply.add(codec.encode(nanos, "The time"));
        reply.addAll(outcomes);
        InnerCalls.run("MpiExecutor.sendResults", () -> comm.send(TaskCodec.spanOf(reply), 0, TaskCodec.REPLY_TAG));
    }
}
