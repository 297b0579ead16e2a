import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;

/**
 * Heat spreading over a square plate, by Jacobi iteration. Each rank owns one tile and swaps edges with four neighbours.
 *
 * <pre>bin/mpiexec -n 4 examples/Jacobi.java [SIZE [ITERATIONS]]</pre>
 */
public final class Jacobi {
    private Jacobi() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Comm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int ranks = world.getSize();

        // The squarest grid of tiles that uses every rank.
        int across = (int) Math.sqrt(ranks);
        while (ranks % across != 0) {
            across--;
        }
        int down = ranks / across;
        int size = args.length > 0 ? Integer.parseInt(args[0]) : Math.max(101, down);
        int iterations = args.length > 1 ? Integer.parseInt(args[1]) : 50;
        if (size < down || iterations < 1) {
            throw new IllegalArgumentException("SIZE must be at least " + down + ", and ITERATIONS at least 1");
        }

        int row = rank / across;
        int column = rank % across;
        int north = row > 0 ? rank - across : MPI.PROC_NULL;
        int south = row < down - 1 ? rank + across : MPI.PROC_NULL;
        int west = column > 0 ? rank - 1 : MPI.PROC_NULL;
        int east = column < across - 1 ? rank + 1 : MPI.PROC_NULL;
        Tile tile = new Tile(
                size * row / down, size * (row + 1) / down, size * column / across, size * (column + 1) / across);

        Datatype rowType = Datatype.createContiguous(tile.columns, MPI.DOUBLE);
        Datatype columnType = Datatype.createVector(tile.rows, 1, tile.columns + 2, MPI.DOUBLE);
        rowType.commit();
        columnType.commit();
        double[] change = new double[1];
        for (int i = 0; i < iterations; i++) {
            shift(tile.cells, rowType, tile.at(1, 1), north, tile.at(tile.rows + 1, 1), south);
            shift(tile.cells, rowType, tile.at(tile.rows, 1), south, tile.at(0, 1), north);
            shift(tile.cells, columnType, tile.at(1, 1), west, tile.at(1, tile.columns + 1), east);
            shift(tile.cells, columnType, tile.at(1, tile.columns), east, tile.at(1, 0), west);
            change[0] = tile.relax();
            world.allReduce(change, 1, MPI.DOUBLE, MPI.MAX);
        }
        double[] energy = {tile.energy()};
        world.allReduce(energy, 1, MPI.DOUBLE, MPI.SUM);
        rowType.free();
        columnType.free();

        if (rank == 0) {
            System.out.printf("%d x %d cells, %d x %d ranks, %d iterations%n", size, size, down, across, iterations);
            System.out.println("transport: " + world.getTransport(ranks - 1));
        }
        MPI.Finalize();
        if (rank == 0 && !matchesSerialRun(size, iterations, energy[0], change[0])) {
            System.exit(1);
        }
    }

    /** Sends the edge that starts at one index, and receives the halo that starts at another. */
    private static void shift(double[] cells, Datatype type, int edge, int to, int halo, int from) {
        MPI.COMM_WORLD.sendRecv(MPI.slice(cells, edge), 1, type, to, 0, MPI.slice(cells, halo), 1, type, from, 0);
    }

    private static boolean matchesSerialRun(int size, int iterations, double energy, double change) {
        Tile plate = new Tile(0, size, 0, size);
        double serialChange = 0;
        for (int i = 0; i < iterations; i++) {
            serialChange = plate.relax();
        }
        // Every cell is the same to the last bit, but the sum adds them in another order.
        boolean matches = change == serialChange && Math.abs(energy - plate.energy()) <= 1e-10 * plate.energy();
        System.out.printf("parallel: energy %.9e, last change %.9e%n", energy, change);
        System.out.printf("serial:   energy %.9e, last change %.9e%n", plate.energy(), serialChange);
        System.out.println(matches ? "The results match." : "The results DIFFER.");
        return matches;
    }

    /** A rectangle of the plate, row by row, inside a halo one cell wide. At the plate's rim the halo stays 0. */
    private static final class Tile {
        final int rows;
        final int columns;
        double[] cells;
        private double[] next;

        Tile(int top, int bottom, int left, int right) {
            rows = bottom - top;
            columns = right - left;
            cells = new double[Math.multiplyExact(rows + 2, columns + 2)];
            next = new double[cells.length];
            for (int r = 1; r <= rows; r++) {
                for (int c = 1; c <= columns; c++) {
                    cells[at(r, c)] = (7 * (top + r) + 3 * (left + c)) % 101; // an uneven start
                }
            }
        }

        int at(int row, int column) {
            return row * (columns + 2) + column;
        }

        /** Replaces each cell by the mean of its neighbours, and returns the largest change. */
        double relax() {
            double change = 0;
            for (int r = 1; r <= rows; r++) {
                for (int i = at(r, 1); i <= at(r, columns); i++) {
                    next[i] = (cells[i - 1] + cells[i + 1] + cells[i - columns - 2] + cells[i + columns + 2]) / 4;
                    change = Math.max(change, Math.abs(next[i] - cells[i]));
                }
            }
            double[] old = cells;
            cells = next;
            next = old;
            return change;
        }

        /** Returns the sum of the cells' squares. */
        double energy() {
            double sum = 0;
            for (int r = 1; r <= rows; r++) {
                for (int i = at(r, 1); i <= at(r, columns); i++) {
                    sum += cells[i] * cells[i];
                }
            }
            return sum;
        }
    }
}
