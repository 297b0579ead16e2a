package mpi.pool;

import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Span;

/** Lets the ranks of a communicator do something one after another, in rank order. Every rank makes the call. */
public final class Turns {
    /**
     * What a rank does while no other does.
     *
     * @param <X> what it may throw
     */
    @FunctionalInterface
    public interface Step<X extends Exception> {
        /** Does it. */
        void run() throws X;
    }

    private Turns() {}

    /** Runs the step once the rank before has finished its own. It returns, or throws, when all have had their turn. */
    public static <X extends Exception> void take(Intracomm comm, Step<X> step) throws X, MPIException {
        Span token = Span.of(new byte[0]);
        int rank = comm.getRank();
        Intracomm line = InnerCalls.get("Turns.take", () -> {
            Intracomm own = comm.dup();
            own.setName("Turns");
            own.recv(token, rank > 0 ? rank - 1 : MPI.PROC_NULL, 0);
            return own;
        });
        try {
            step.run();
        } finally {
            InnerCalls.run("Turns.pass", () -> {
                line.send(token, rank + 1 < line.getSize() ? rank + 1 : MPI.PROC_NULL, 0);
                line.barrier();
                line.free();
            });
        }
    }

    /** Has rank 0 print each rank's text as a line, in rank order. A launcher keeps no order among the ranks' own outputs. */
    public static void println(Intracomm comm, String text) throws MPIException {
        char[][] lines = comm.gatherArrays(String.valueOf(text).toCharArray(), 0);
        if (lines != null) {
            List.of(lines).forEach(System.out::println);
        }
    }
}
