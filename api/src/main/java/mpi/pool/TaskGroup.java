package mpi.pool;

import dev.verba.engine.serial.Parcel;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tasks that may share a batch: the items of one function, or all of a pool's other tasks. It learns how many make a batch. */
final class TaskGroup {
    /** Long enough to hide a round trip, and too short to unbalance the workers. */
    static final long BATCH_NANOS = Duration.ofMillis(10).toNanos();

    static final long BATCH_BYTES = 1 << 20;
    private static final int MAX_BATCH = 1024;
    private static final int GROWTH = 8;

    /** Null if each task is its own code. */
    final @Nullable Parcel function;

    private volatile int batchSize = 1;

    TaskGroup(@Nullable Parcel function) {
        this.function = function;
    }

    int batchSize() {
        return batchSize;
    }

    /** Notes that so many tasks took that long, and had so many bytes both ways. One thread calls it. */
    void learn(int tasks, long nanos, long bytes) {
        long fitting = Math.min(tasks * BATCH_NANOS / (nanos + 1), tasks * BATCH_BYTES / (bytes + 1));
        int before = batchSize;
        batchSize = Math.clamp(fitting, 1, Math.min(MAX_BATCH, GROWTH * before));
    }
}
