package dev.verba.engine.p2p;

import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.ProgressThread;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets sends from the heap give their buffers back before their receives are posted, as the mpiJava API promises. A send
 * reads the program's own array for as long as it moves, and copies only what is left when it stalls.
 */
public final class EarlySends {
    public static final Param<Long> LIMIT = Param.bytes(
            "pml_mpijava_send_limit",
            "128k",
            0,
            1L << 30,
            "In the mpiJava API, the longest send that completes without its receive. What cannot leave at once is copied.");

    /** How long a blocking send waits for its receiver's next step. One that is waiting answers well within it. */
    private static final long PATIENCE_NANOS = 100_000;

    /** A non-blocking send waits for no longer than a copy would take, at this rate. */
    private static final long COPIED_BYTES_A_NANO = 16;

    /** How long a copy may lie still, with the program outside the engine, before the progress thread takes it on. */
    private static final long NEGLECT_NANOS = 2_000_000;

    /** Of the heap, the share that copies may take before standard sends wait for their receives again. */
    private static final int HEAP_SHARES = 8;

    /** What a send costs beyond its data. */
    private static final int SEND_BYTES = 512;

    private final Progress progress;
    private final ProgressThread progressThread;
    private final long limitBytes;
    private final long roomBytes = Runtime.getRuntime().maxMemory() / HEAP_SHARES;

    // Written with the engine's lock held, and read by the watcher without it.
    private volatile long keptBytes;
    private volatile long lastDeliveryNanos;
    private volatile boolean helped;
    private volatile boolean closed;

    private @Nullable Thread watcher;

    public EarlySends(Progress progress, ProgressThread progressThread, Params params) {
        this.progress = progress;
        this.progressThread = progressThread;
        this.limitBytes = params.get(LIMIT);
    }

    /** {@return whether a blocking send that has been started now needs neither its buffer nor its caller} */
    public boolean tryRelease(Send send) {
        if (!mayCompleteEarly(send) || completesWithin(send, PATIENCE_NANOS)) {
            return false;
        }
        keep(send, true);
        return true;
    }

    /** Frees the buffer of a non-blocking send that has been started. {@return what its request is to wait for} */
    public Operation detach(Send send) {
        boolean early = mayCompleteEarly(send);
        if (completesWithin(send, Math.min(PATIENCE_NANOS, send.data.length() / COPIED_BYTES_A_NANO))) {
            return send;
        }
        keep(send, early);
        return early ? progress.completed() : send;
    }

    private boolean mayCompleteEarly(Send send) {
        return !send.isMet()
                && !send.isSynchronous()
                && send.data.length() <= limitBytes
                && keptBytes < roomBytes
                && !send.isHeld();
    }

    /** Waits until the send has completed, or has stood still for so long. */
    private boolean completesWithin(Send send, long patienceNanos) {
        progress.awaitExternal(new Condition() {
            private long position = -1;
            private long movedNanos;

            @Override
            public boolean isMet() {
                if (send.isMet()) {
                    return true;
                }
                long now = System.nanoTime();
                if (position != send.data.position()) {
                    position = send.data.position();
                    movedNanos = now;
                }
                return now - movedNanos > patienceNanos;
            }
        });
        return send.isMet();
    }

    private void keep(Send send, boolean recycles) {
        send.copyRest();
        long bytes = send.data.length() + SEND_BYTES;
        long before = keptBytes;
        keptBytes = before + bytes;
        send.whenComplete(() -> {
            delivered(bytes);
            if (recycles) {
                send.recycle();
            }
        });
        if (before == 0) {
            lastDeliveryNanos = System.nanoTime();
            if (watcher == null) {
                watcher = Thread.ofPlatform().name("verba-sends").daemon().start(this::watch);
            }
            LockSupport.unpark(watcher);
        }
    }

    private void delivered(long bytes) {
        long left = keptBytes - bytes;
        keptBytes = left;
        lastDeliveryNanos = System.nanoTime();
        if (left == 0 && helped) {
            helped = false;
            progressThread.release();
        }
    }

    /**
     * A copy moves only while its rank polls, and the program may compute for hours. But a second thread in the engine
     * makes every later call take a lock, so one enters only when the program has stayed away.
     */
    private void watch() {
        while (!closed) {
            if (keptBytes == 0 || helped) {
                LockSupport.park(this);
            } else {
                long events = progress.events();
                Uninterruptibly.parkNanos(NEGLECT_NANOS);
                boolean attended = progress.lock().isFounderInside() || progress.events() != events;
                if (!attended && System.nanoTime() - lastDeliveryNanos >= NEGLECT_NANOS) {
                    help();
                }
            }
        }
    }

    private void help() {
        if (keptBytes > 0) {
            try (var _ = progress.lock().enter()) {
                if (keptBytes > 0 && !closed) {
                    helped = true;
                    progressThread.acquire();
                }
            }
        }
    }

    /** Starts the progress thread no more, since the rank is about to leave. The lock is held. */
    public void close() {
        closed = true;
        LockSupport.unpark(watcher);
    }
}
