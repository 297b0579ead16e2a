package app;

import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;

public class Sum {
    public static void main(String[] args) {
        try (Library library = MPI.start(args)) {
            Intracomm world = library.world();
            int sum = world.allReduce(world.getRank(), MPI.SUM);
            if (world.getRank() == 0) {
                IO.println(sum + " over " + world.getTransport(world.getSize() - 1) + " by " + MPI.getLibVersion()
                        + " in the module " + MPI.class.getModule().getName());
            }
        }
    }
}
