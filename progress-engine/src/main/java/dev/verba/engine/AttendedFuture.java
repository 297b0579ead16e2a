package dev.verba.engine;

import dev.verba.engine.progress.Confinement;
import dev.verba.engine.progress.EngineLock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A future, and all that are derived from it, whose waiting thread counts as being in an MPI call. So the progress thread
 * may move memory that is confined to that thread: see {@link Confinement}.
 */
public class AttendedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final Engine engine;
    private final BooleanSupplier isFinalized;
    private @Nullable CompletableFuture<Boolean> ended;

    protected AttendedFuture(Engine engine, BooleanSupplier isFinalized) {
        this.engine = engine;
        this.isFinalized = isFinalized;
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        return new AttendedFuture<>(engine, isFinalized);
    }

    @Override
    public T join() {
        if (attend()) {
            try {
                ended().join();
            } finally {
                leave();
            }
        }
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        if (attend()) {
            try {
                ended().get();
            } finally {
                leave();
            }
        }
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (attend()) {
            try {
                ended().get(timeout, unit);
            } finally {
                leave();
            }
        }
        return super.get(timeout, unit);
    }

    @Override
    public boolean isDone() {
        if (attend()) {
            leave();
        }
        return super.isDone();
    }

    /** Waiting for this future itself could run the program's callbacks on this thread, and they could close an arena. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized CompletableFuture<Boolean> ended() {
        if (ended == null) {
            CompletableFuture<Boolean> signal = new CompletableFuture<>();
            whenComplete((_, _) -> signal.complete(true));
            ended = signal;
        }
        return ended;
    }

    private boolean attend() {
        EngineLock lock = engine.lock();
        if (super.isDone() || lock.isHeldHere() || isFinalized.getAsBoolean()) {
            return false;
        }
        try (var _ = lock.enter()) {
            engine.progress().confinement().arrive();
        }
        return true;
    }

    private void leave() {
        try (var _ = engine.lock().enter()) {
            engine.progress().confinement().depart();
        }
    }
}
