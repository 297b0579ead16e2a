package startup;

import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;

/** With no argument, a hello. With one, prints the milliseconds of a fresh job's first 1,000 messages. See start.c. */
public final class Start {
    private Start() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        if (args.length == 0) {
            System.out.println("Hello from rank " + rank);
        } else {
            long[] ball = {0};
            world.barrier();
            double start = MPI.wtime();
            for (int turn = 0; turn < 1000; turn++) {
                if (turn % 2 == rank) {
                    world.send(ball, 1, MPI.LONG, 1 - rank, 0);
                } else {
                    world.recv(ball, 1, MPI.LONG, 1 - rank, 0);
                }
            }
            double millis = (MPI.wtime() - start) * 1e3;
            if (rank == 0) {
                System.out.printf(Locale.ROOT, "first-1000-messages %.3f%n", millis);
            }
        }
        MPI.Finalize();
    }
}
