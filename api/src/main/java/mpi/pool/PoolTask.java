package mpi.pool;

import dev.verba.engine.serial.Parcel;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A task on rank 0, which is also its future. */
final class PoolTask<T extends @Nullable Object> extends CompletableFuture<T> {
    final TaskGroup group;

    /** Its place among its function's items. */
    final long index;

    /** Where it puts itself once it is done, if anywhere. */
    private final @Nullable Queue<PoolTask<T>> finished;

    /** Null if it could not be serialised, and once it will not be sent again. */
    @Nullable
    Parcel parcel;

    /** 0 if it could not be serialised. */
    long bytes;

    /** How many workers have died while they had it. */
    int losses;

    PoolTask(TaskGroup group, long index, @Nullable Queue<PoolTask<T>> finished) {
        this.group = group;
        this.index = index;
        this.finished = finished;
    }

    /** Takes the task or item, or fails. A copy is needed unless the program waits until it is done. */
    void encode(@Nullable Object value, TaskCodec codec, boolean copied) {
        try {
            Parcel shared = codec.encode(value, group.function == null ? "The task" : "The item");
            parcel = copied ? shared.snapshot() : shared;
            bytes = shared.bytes();
        } catch (TaskException e) {
            completeExceptionally(e);
        }
    }

    Parcel parcel() {
        return Objects.requireNonNull(parcel);
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // It is what the task returned.
    void finish(Parcel outcome, int worker, TaskCodec codec) {
        try {
            if (outcome.isBundle()) {
                completeExceptionally(codec.decodeFailure(outcome, worker));
            } else {
                complete((T) codec.decode(outcome, worker));
            }
        } catch (RuntimeException | Error e) {
            completeExceptionally(e);
        }
    }

    @Override
    public boolean complete(T value) {
        return announceIf(super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable thrown) {
        return announceIf(super.completeExceptionally(thrown));
    }

    private boolean announceIf(boolean ended) {
        if (ended && finished != null) {
            finished.add(this);
        }
        return ended;
    }
}
