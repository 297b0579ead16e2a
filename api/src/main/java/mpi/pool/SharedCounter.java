package mpi.pool;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Win;

/**
 * A {@code long} that any thread of any rank changes atomically, such as the number of the next piece of work. It lies in a
 * window on rank 0, which may compute meanwhile. Making and closing it are collective.
 */
public final class SharedCounter implements AutoCloseable {
    private final Win window;

    /** One that starts at 0. */
    public SharedCounter(Intracomm comm) throws MPIException {
        this(comm, 0);
    }

    /** One that starts at rank 0's value. */
    public SharedCounter(Intracomm comm, long start) throws MPIException {
        window = InnerCalls.get("new SharedCounter", () -> {
            boolean isHome = comm.getRank() == 0;
            Win made = Win.allocate(isHome ? Long.BYTES : 0, Long.BYTES, MPI.INFO_NULL, comm);
            made.setName("SharedCounter");
            made.lockAll(0);
            if (isHome) {
                fetchAndOp(made, start, MPI.REPLACE);
            }
            comm.barrier();
            return made;
        });
    }

    /** {@return the value, to which it then adds 1} No two calls get the same. */
    public long next() throws MPIException {
        return getAndAdd(1);
    }

    /** {@return the value} */
    public long get() throws MPIException {
        return getAndAdd(0);
    }

    /** {@return the value before the addition} */
    public long getAndAdd(long amount) throws MPIException {
        return InnerCalls.get("SharedCounter.getAndAdd", () -> fetchAndOp(window, amount, MPI.SUM));
    }

    private static long fetchAndOp(Win window, long operand, Op op) {
        long[] before = new long[1];
        window.fetchAndOp(new long[] {operand}, before, MPI.LONG, 0, 0, op);
        window.flush(0);
        return before[0];
    }

    /** Frees it, once every rank has called this. */
    @Override
    public void close() throws MPIException {
        if (!window.isNull()) {
            InnerCalls.run("SharedCounter.close", () -> {
                window.unlockAll();
                window.close();
            });
        }
    }
}
