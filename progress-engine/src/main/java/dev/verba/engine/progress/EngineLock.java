package dev.verba.engine.progress;

import dev.verba.engine.os.Uninterruptibly;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all threads but one out of the engine. While only the thread that made it has ever entered, that costs two
 * plain stores and no atomic instruction. The first other thread turns it into a real lock for good, so a program that
 * uses threads without having asked for them is still safe. It is not reentrant.
 *
 * <p>The hand-over needs every thread to pass a fence, and takes that from the closing of a shared arena. HotSpot does so with
 * a handshake, but no specification promises one. So the jcstress tests put it to the proof: run them on any new JDK.
 */
public final class EngineLock implements AutoCloseable {
    private static final long HANDOVER_POLL_NANOS = 20_000;
    private static final VarHandle FOUNDER_INSIDE;

    static {
        try {
            FOUNDER_INSIDE = MethodHandles.lookup().findVarHandle(EngineLock.class, "founderInside", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** A callback, such as a user's reduction, has called back into the engine. */
    public static final class ReentryException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /**
     * An error of the JVM's that has cut a call short, and so may have left the engine half-changed. It is a field so that
     * it can be set with no stack left for a call.
     */
    public volatile @Nullable Error brokenBy;

    private final Thread founder = Thread.currentThread();
    private final ReentrantLock lock = new ReentrantLock();

    /** Set in the other threads that have called. Its value is of no class of ours, so it holds no class loader. */
    @SuppressWarnings("ThreadLocalUsage") // Ranks may share a JVM.
    private final ThreadLocal<Boolean> callers = new ThreadLocal<>();

    /** Whether the founder is inside without the lock. Only the founder writes it. */
    private boolean founderInside;

    private volatile boolean shared;

    /** Whether the founder is known to have seen {@link #shared}. The lock guards it. */
    private boolean handedOver;

    /** {@return this, to be closed on leaving} Any thread may call it. */
    public EngineLock enter() {
        if (isFounder()) {
            if (founderInside) {
                throw new ReentryException();
            }
            // No fence between this store and the load: the handshake in share() stands in for it.
            FOUNDER_INSIDE.setOpaque(this, true);
            if (!shared) {
                return this;
            }
            FOUNDER_INSIDE.setRelease(this, false);
        }
        enterShared();
        return this;
    }

    private void enterShared() {
        if (lock.isHeldByCurrentThread()) {
            throw new ReentryException();
        }
        noteCaller();
        lock.lock();
        if (!handedOver) {
            try {
                share();
                handedOver = true;
            } finally {
                // After an Error, the next thread to come must find the lock free and do it all again.
                if (!handedOver) {
                    lock.unlock();
                }
            }
        }
    }

    private void share() {
        shared = true;
        // Closing a shared arena stops each thread for a moment. After that, the founder either will see the flag or
        // has made its own visible.
        Arena.ofShared().close();
        while ((boolean) FOUNDER_INSIDE.getAcquire(this)) {
            Uninterruptibly.parkNanos(HANDOVER_POLL_NANOS);
        }
    }

    /** Leaves the engine. */
    @Override
    public void close() {
        if (isFounder() && founderInside) {
            FOUNDER_INSIDE.setRelease(this, false);
        } else {
            lock.unlock();
        }
    }

    /** Keeps every thread out for good, once the calling one has left. Others have entered before. */
    @SuppressWarnings("LockNotBeforeTry")
    public void seal() {
        lock.lock();
    }

    /** {@return whether other threads may want to enter, so that a wait must let go between polls} */
    public boolean isShared() {
        return shared;
    }

    /** {@return whether the only thread that has ever entered was inside a moment ago} Any thread may ask. */
    public boolean isFounderInside() {
        return (boolean) FOUNDER_INSIDE.getOpaque(this);
    }

    /** {@return whether the calling thread is inside} */
    public boolean isHeldHere() {
        return (isFounder() && founderInside) || lock.isHeldByCurrentThread();
    }

    /** The calling thread has made an MPI call, which need not enter. */
    public void noteCaller() {
        if (!isFounder()) {
            callers.set(true);
        }
    }

    /** {@return whether the calling thread has ever made an MPI call} */
    public boolean knowsCaller() {
        return isFounder() || callers.get() != null;
    }

    boolean hasQueuedThreads() {
        return lock.hasQueuedThreads();
    }

    /** {@return whether this is the thread that made the lock} */
    public boolean isFounder() {
        return Thread.currentThread().equals(founder);
    }
}
