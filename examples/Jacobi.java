import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Span;

/**
 * Heat spreading over a square plate, by Jacobi iteration. Each rank of a Cartesian grid owns one tile and swaps edges
 * with four neighbours. Rank 0 then does the whole plate alone, as a check.
 *
 * <pre>bin/mpiexec -n 4 examples/Jacobi.java [SIZE [ITERATIONS [PICTURE.png]]]</pre>
 */
public final class Jacobi {
    private Jacobi() {}

    public static void main(String[] args) throws IOException {
        MPI.run(args, world -> {
            int[] dims = new int[2];
            CartComm.createDims(world.getSize(), dims);
            int size = args.length > 0 ? Integer.parseInt(args[0]) : Math.max(101, dims[0]);
            int iterations = args.length > 1 ? Integer.parseInt(args[1]) : 50;
            if (size < dims[0] || iterations < 1) {
                throw new IllegalArgumentException("SIZE must be at least " + dims[0] + ", and ITERATIONS at least 1");
            }
            try (CartComm grid = world.createCart(dims, new boolean[2], false)) {
                Tile tile = new Tile(Area.of(grid, grid.getRank(), size));
                grid.barrier();
                double start = MPI.wtime();
                double change = iterate(grid, tile, iterations);
                double seconds = MPI.wtime() - start;
                double energy = grid.allReduce(tile.energy(), MPI.SUM);
                if (args.length > 2) {
                    draw(grid, tile, size, Path.of(args[2]));
                }
                if (grid.getRank() == 0) {
                    System.out.printf(
                            "%d x %d cells, %d x %d ranks, %d iterations%n", size, size, dims[0], dims[1], iterations);
                    System.out.println("transport: " + grid.getTransport(grid.getSize() - 1));
                    compareWithSerialRun(size, iterations, energy, change, seconds);
                }
            }
        });
    }

    /** Returns the largest change of any cell in the last iteration. */
    private static double iterate(CartComm grid, Tile tile, int iterations) {
        ShiftParms down = grid.shift(0, 1);
        ShiftParms right = grid.shift(1, 1);
        int north = down.getRankSource();
        int south = down.getRankDest();
        int west = right.getRankSource();
        int east = right.getRankDest();
        double change = 0;
        try (Datatype column = Datatype.createVector(tile.rows, 1, tile.columns + 2, MPI.DOUBLE)) {
            column.commit();
            for (int i = 0; i < iterations; i++) {
                grid.sendRecv(tile.row(1), north, 0, tile.row(tile.rows + 1), south, 0);
                grid.sendRecv(tile.row(tile.rows), south, 0, tile.row(0), north, 0);
                grid.sendRecv(tile.from(1, column), west, 0, tile.from(tile.columns + 1, column), east, 0);
                grid.sendRecv(tile.from(tile.columns, column), east, 0, tile.from(0, column), west, 0);
                change = grid.allReduce(tile.relax(), MPI.MAX);
            }
        }
        return change;
    }

    private static void compareWithSerialRun(int size, int iterations, double energy, double change, double seconds) {
        Tile plate = new Tile(new Area(0, 0, size, size));
        double serialChange = 0;
        for (int i = 0; i < iterations; i++) {
            serialChange = plate.relax();
        }
        // Every cell is the same to the last bit, but the sum adds them in another order.
        boolean matches = change == serialChange && Math.abs(energy - plate.energy()) <= 1e-10 * plate.energy();
        System.out.printf("parallel: energy %.9e, last change %.9e%n", energy, change);
        System.out.printf("serial:   energy %.9e, last change %.9e%n", plate.energy(), serialChange);
        System.out.printf("time: %.3f s%n", seconds);
        System.out.println(matches ? "The results match." : "The results DIFFER.");
        if (!matches) {
            throw new IllegalStateException("The parallel result is wrong.");
        }
    }

    /** Gathers the tiles on rank 0, which writes one pixel a cell, from blue for cold to red for the hottest. */
    private static void draw(CartComm grid, Tile tile, int size, Path picture) throws IOException {
        double[] plate = new double[grid.getRank() == 0 ? Math.multiplyExact(size, size) : 0];
        try (Datatype interior = Datatype.createVector(tile.rows, tile.columns, tile.columns + 2, MPI.DOUBLE)) {
            interior.commit();
            Request sending = grid.iSend(tile.from(1, interior), 0, 0);
            for (int rank = 0; grid.getRank() == 0 && rank < grid.getSize(); rank++) {
                Area area = Area.of(grid, rank, size);
                try (Datatype place = Datatype.createVector(area.rows, area.columns, size, MPI.DOUBLE)) {
                    place.commit();
                    grid.recv(Span.of(plate, (long) area.top * size + area.left, 1, place), rank, 0);
                }
            }
            sending.waitFor();
        }
        if (grid.getRank() == 0) {
            double hottest = Arrays.stream(plate).max().orElseThrow();
            BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
            for (int i = 0; i < plate.length; i++) {
                image.setRGB(i % size, i / size, Color.HSBtoRGB((float) (1 - plate[i] / hottest) * 2 / 3, 0.8f, 0.95f));
            }
            try (OutputStream file = Files.newOutputStream(picture)) {
                ImageIO.write(image, "png", file);
            }
        }
    }

    /** A rectangle of the plate. */
    private record Area(int top, int left, int rows, int columns) {
        static Area of(CartComm grid, int rank, int size) {
            int[] at = grid.getCoords(rank);
            int down = grid.getTopo().getDim(0);
            int across = grid.getTopo().getDim(1);
            int top = size * at[0] / down;
            int left = size * at[1] / across;
            return new Area(top, left, size * (at[0] + 1) / down - top, size * (at[1] + 1) / across - left);
        }
    }

    /** An area's cells, row by row, inside a halo one cell wide. At the plate's rim the halo stays 0. */
    private static final class Tile {
        final int rows;
        final int columns;
        private double[] cells;
        private double[] next;

        Tile(Area area) {
            rows = area.rows;
            columns = area.columns;
            cells = new double[Math.multiplyExact(rows + 2, columns + 2)];
            next = new double[cells.length];
            for (int r = 1; r <= rows; r++) {
                for (int c = 1; c <= columns; c++) {
                    cells[at(r, c)] = (7 * (area.top + r) + 3 * (area.left + c)) % 101; // an uneven start
                }
            }
        }

        private int at(int row, int column) {
            return row * (columns + 2) + column;
        }

        Span row(int row) {
            return Span.of(cells, at(row, 1), columns);
        }

        /** Returns the cells of this shape that start at the top of a column. */
        Span from(int column, Datatype shape) {
            return Span.of(cells, at(1, column), 1, shape);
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
