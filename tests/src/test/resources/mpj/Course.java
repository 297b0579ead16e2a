import java.io.*;
import java.util.*;
import mpi.*;

/** Programs as courses write them, and the ways in which they end. Its last argument says which. */
public class Course {
    public static void main(String[] args) throws Exception {
        String[] own;
        try {
            own = MPI.Init(args);
        } catch (MPIException e) {
            System.out.println("serial");
            return;
        }
        int rank = MPI.COMM_WORLD.Rank();
        String what = own[own.length - 1];
        if (what.equals("arguments")) {
            System.out.println(
                    String.join(" ", args) + " | " + String.join(" ", own) + " | " + System.getProperty("shade"));
        } else if (what.equals("multiply")) {
            multiply(rank, MPI.COMM_WORLD.Size());
        } else if (what.equals("input") && rank == 0) {
            System.out.println("read " + new Scanner(System.in).nextLine());
        } else if (what.equals("unfinalized") && rank == 1) {
            return;
        } else if (what.equals("exitAll")) {
            MPI.COMM_WORLD.Barrier();
            System.exit(0);
        } else if (what.equals("listener")) {
            new Thread(() -> MPI.COMM_WORLD.Recv(new int[1], 0, 1, MPI.INT, MPI.ANY_SOURCE, 0)).start();
            Thread.sleep(200);
            MPI.Finalize();
            System.exit(0);
        } else if (what.matches("throw|abort|exit|forsaken")) {
            fail(rank, what);
        }
        MPI.Finalize();
    }

    static void fail(int rank, String how) {
        if (rank == 0) {
            MPI.COMM_WORLD.Recv(new int[1], 0, 1, MPI.INT, 1, 0);
        } else if (how.equals("throw")) {
            MPI.COMM_WORLD.Send(new int[2], 1, 2, MPI.INT, 0, 0);
        } else if (how.equals("abort")) {
            MPI.COMM_WORLD.Abort(7);
        } else if (how.equals("exit")) {
            System.exit(3);
        }
    }

    static void multiply(int rank, int size) {
        int n = 8 * size;
        double[][] a = new double[n][n];
        double[] x = new double[n];
        for (int i = 0; rank == 0 && i < n; i++) {
            Arrays.fill(a[i], i);
            x[i] = 2;
        }
        MPI.COMM_WORLD.Scatter(a, 0, 8, MPI.OBJECT, a, 0, 8, MPI.OBJECT, 0);
        MPI.COMM_WORLD.Bcast(x, 0, n, MPI.DOUBLE, 0);
        Intracomm copy = (Intracomm) MPI.COMM_WORLD.clone();
        double[] y = new double[1];
        Request[] sends = new Request[8];
        for (int i = 0; i < 8; i++) {
            y[0] = 0;
            for (int j = 0; j < n; j++) {
                y[0] += a[i][j] * x[j];
            }
            sends[i] = copy.Isend(y, 0, 1, MPI.DOUBLE, 0, 8 * rank + i);
        }
        double sum = 0;
        for (int i = 0; rank == 0 && i < n; i++) {
            copy.Recv(y, 0, 1, MPI.DOUBLE, MPI.ANY_SOURCE, MPI.ANY_TAG);
            sum += y[0];
        }
        Request.Waitall(sends);
        if (rank == 0) {
            System.out.println("sum " + sum);
        }
    }
}
