package dev.verba.tests.embedding;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Rendezvous;

/** A process that only its variables place in a job. The argument says what it does there. */
public final class Pod {
    private Pod() {}

    public static void main(String[] args) {
        switch (args[0]) {
            case "init" -> {
                MPI.Init(args);
                report(MPI.COMM_WORLD);
                MPI.Finalize();
            }
            case "init-and-throw" -> {
                MPI.Init(args);
                if (MPI.COMM_WORLD.getRank() == 1) {
                    throw new IllegalStateException("on purpose");
                }
                MPI.COMM_WORLD.barrier();
            }
            case "join-again" -> {
                try {
                    MPI.run(Rendezvous.fromEnvironment(), Pod::workForEver);
                } catch (MPIException e) {
                    System.out.println(e.getMessage());
                }
                MPI.run(Rendezvous.fromEnvironment(), Pod::report);
            }
            case "survive" ->
                MPI.run(Rendezvous.fromEnvironment().with("mpi_ft_enable", "true"), world -> survive(world, args));
            default -> MPI.run(Rendezvous.fromEnvironment(), Pod::report);
        }
    }

    private static void report(Intracomm world) {
        long[] data = new long[1 << 17];
        Arrays.setAll(data, i -> (long) (i + 1) * (world.getRank() + 1));
        world.allReduce(data, data.length, MPI.LONG, MPI.SUM);
        int next = (world.getRank() + 1) % world.getSize();
        System.out.println(world.getRank() + " of " + world.getSize() + " sum " + data[data.length - 1] / data.length
                + " by " + world.getTransport(next));
    }

    private static void workForEver(Intracomm world) {
        world.barrier();
        System.out.println("working");
        double[] data = new double[50_000];
        while (true) {
            world.allReduce(data, data.length, MPI.DOUBLE, MPI.MAX);
        }
    }

    /** Goes on until as few ranks are left as the second argument says. */
    private static void survive(Intracomm world, String[] args) {
        Intracomm living = world;
        while (living.getSize() > Integer.parseInt(args[1])) {
            try {
                workForEver(living);
            } catch (MPIException e) {
                if (e.getErrorClass() != MPI.ERR_PROC_FAILED && e.getErrorClass() != MPI.ERR_REVOKED) {
                    throw e;
                }
                living.revoke();
                living = living.shrink();
            }
        }
        System.out.println("survivors " + living.allReduce(1 << world.getRank(), MPI.SUM));
    }
}
