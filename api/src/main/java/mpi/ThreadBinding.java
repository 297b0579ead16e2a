package mpi;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Gives a thread, and those that it starts, a slot of their own. Those threads may be a host's and outlive the job, so all
 * that they keep is a cell of the JDK's. It holds the slot and, once that is over, the cell that was in force before.
 */
final class ThreadBinding {
    private static final InheritableThreadLocal<@Nullable AtomicReference<?>> OF_THREAD =
            new InheritableThreadLocal<>();

    private final AtomicReference<@Nullable Object> cell;
    private final @Nullable AtomicReference<?> earlier = cellInForce();

    ThreadBinding(RankSlot slot) {
        cell = new AtomicReference<>(slot);
        OF_THREAD.set(cell);
    }

    static @Nullable RankSlot slot() {
        Object link = OF_THREAD.get();
        while (link instanceof AtomicReference<?> next) {
            link = next.get();
        }
        return (RankSlot) link;
    }

    private static @Nullable AtomicReference<?> cellInForce() {
        AtomicReference<?> found = OF_THREAD.get();
        while (found != null && !(found.get() instanceof RankSlot)) {
            found = (AtomicReference<?>) found.get();
        }
        return found;
    }

    /** Ends it for all those threads. Any thread may call it. */
    void undo() {
        cell.set(earlier);
    }
}
