package mpi.pool;

import java.util.concurrent.locks.ReentrantLock;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * A lock that one thread of one rank holds at a time, and may take again. Ranks get it in the order in which they ask. It is
 * the exclusive lock of a window on rank 0, which may compute meanwhile. Making and closing it are collective.
 */
public final class Mutex implements AutoCloseable {
    private final Win window;
    private final ReentrantLock amongThreads = new ReentrantLock(true);

    /** One that is free. */
    public Mutex(Intracomm comm) throws MPIException {
        window = InnerCalls.get("new Mutex", () -> Win.allocate(0, 1, MPI.INFO_NULL, comm));
        window.setName("Mutex");
    }

    /** Runs the step while this thread holds the lock. */
    public <X extends Exception> void run(Turns.Step<X> step) throws X, MPIException {
        lock();
        try {
            step.run();
        } finally {
            unlock();
        }
    }

    /** Waits until this thread holds it. */
    @SuppressWarnings("LockNotBeforeTry")
    public void lock() throws MPIException {
        amongThreads.lock();
        try {
            if (amongThreads.getHoldCount() == 1) {
                InnerCalls.run("Mutex.lock", () -> window.lock(MPI.LOCK_EXCLUSIVE, 0, 0));
            }
        } catch (RuntimeException e) {
            amongThreads.unlock();
            throw e;
        }
    }

    /**
     * Undoes one {@link #lock}.
     *
     * @throws IllegalMonitorStateException if this thread does not hold it
     */
    public void unlock() throws MPIException {
        if (!amongThreads.isHeldByCurrentThread()) {
            throw new IllegalMonitorStateException("This thread does not hold the mutex. Call lock first.");
        }
        try {
            if (amongThreads.getHoldCount() == 1) {
                InnerCalls.run("Mutex.unlock", () -> window.unlock(0));
            }
        } finally {
            amongThreads.unlock();
        }
    }

    /** Lets go of it if this thread holds it, and frees it once every rank has called this. */
    @Override
    public void close() throws MPIException {
        while (amongThreads.isHeldByCurrentThread()) {
            unlock();
        }
        InnerCalls.run("Mutex.close", window::close);
    }
}
