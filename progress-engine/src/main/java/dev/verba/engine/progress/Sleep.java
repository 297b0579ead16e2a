package dev.verba.engine.progress;

import java.util.concurrent.locks.LockSupport;

/** Sleeps between two looks at something. An MPI call cannot be interrupted, and must not spin if the flag is set. */
public final class Sleep {
    private Sleep() {}

    /** Like {@link LockSupport#parkNanos}, but an earlier interrupt does not cut it short. The flag stays set. */
    public static void nanos(long nanos) {
        if (!Thread.interrupted()) {
            LockSupport.parkNanos(nanos);
            return;
        }
        // Setting the flag also granted the permit, which would end the next park at once.
        LockSupport.parkNanos(1);
        LockSupport.parkNanos(nanos);
        Thread.currentThread().interrupt();
    }
}
