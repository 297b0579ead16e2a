package limits;

import java.io.IOException;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Rank 1 commits the fault that the argument names, while the others wait for it on live links. It first prints the time,
 * so that {@code benchmarks/run limits} can tell how long the job takes to end.
 */
public final class Fault {
    private Fault() {}

    public static void main(String[] args) throws IOException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        Intracomm freed = world.dup();
        freed.free();
        world.barrier();
        String fault = world.getRank() == 1 ? args[0] : "none";
        if (!fault.equals("none")) {
            System.out.println(System.currentTimeMillis());
        }
        switch (fault) {
            case "none" -> {}
            case "throw" -> fail();
            case "halt" -> Runtime.getRuntime().halt(3);
            case "abort" -> world.abort(7);
            case "bad-rank" -> world.send(new int[1], 1, MPI.INT, 99, 0);
            case "overrun" -> world.send(new int[10], 1000, MPI.INT, 0, 0);
            case "freed-comm" -> freed.send(new int[1], 1, MPI.INT, 0, 0);
            case "killed" -> {
                new ProcessBuilder(
                                "sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                        .start();
                world.recv(new int[1], 1, MPI.INT, 0, 0);
            }
            case "no-finalize" -> {
                return;
            }
            case "early-finalize" -> {
                MPI.Finalize();
                return;
            }
            case "finally" -> {
                try {
                    fail();
                } finally {
                    MPI.Finalize();
                }
            }
            default -> throw new IllegalArgumentException("There is no fault \"" + fault + "\".");
        }
        world.barrier();
        MPI.Finalize();
    }

    private static void fail() {
        throw new IllegalStateException("deliberate failure");
    }
}
