import mpi.Comm;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;

/**
 * All ranks write a matrix to one portable file, and all but one read it back. The file holds the matrix in plain row
 * order, so it does not depend on how many ranks wrote it.
 *
 * <pre>bin/mpiexec -n 4 examples/Checkpoint.java [FILE]</pre>
 */
public final class Checkpoint {
    private static final int ROWS = 100;
    private static final int COLUMNS = 70;

    private Checkpoint() {}

    public static void main(String[] args) {
        MPI.run(args, world -> saveAndRestore(world, args.length > 0 ? args[0] : "checkpoint.bin"));
    }

    private static void saveAndRestore(Intracomm world, String name) {
        int readers = Math.max(1, world.getSize() - 1);

        save(world, name);
        int[] wrong = {0};
        Comm fewer = world.split(world.getRank() < readers ? 0 : MPI.UNDEFINED, 0);
        if (!fewer.isNull()) {
            wrong[0] = restore(fewer, name);
            fewer.free();
        }
        world.allReduce(wrong, 1, MPI.INT, MPI.SUM);

        if (world.getRank() == 0) {
            File.delete(name);
            System.out.printf(
                    "%d x %d values, written on %d ranks and read on %d%n", ROWS, COLUMNS, world.getSize(), readers);
            System.out.println(wrong[0] == 0 ? "The results match." : "The results DIFFER.");
        }
        if (world.getRank() == 0 && wrong[0] != 0) {
            throw new IllegalStateException(wrong[0] + " values came back wrong.");
        }
    }

    private static void save(Comm comm, String name) {
        Strip strip = Strip.of(comm);
        double[] values = new double[strip.cells()];
        for (int i = 0; i < values.length; i++) {
            values[i] = strip.valueAt(i);
        }
        // MODE_EXCL, so that the example never overwrites and then deletes a file of yours.
        try (File file = new File(comm, name, MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_WRONLY)) {
            strip.show(file);
            file.writeAll(values, values.length, MPI.DOUBLE);
        }
    }

    /** {@return how many of this rank's values came back wrong} */
    private static int restore(Comm comm, String name) {
        Strip strip = Strip.of(comm);
        double[] values = new double[strip.cells()];
        try (File file = new File(comm, name, MPI.MODE_RDONLY)) {
            strip.show(file);
            file.readAll(values, values.length, MPI.DOUBLE);
        }
        int wrong = 0;
        for (int i = 0; i < values.length; i++) {
            wrong += values[i] == strip.valueAt(i) ? 0 : 1;
        }
        return wrong;
    }

    /** The columns that one rank owns. */
    private record Strip(int first, int width) {
        static Strip of(Comm comm) {
            int first = COLUMNS * comm.getRank() / comm.getSize();
            return new Strip(first, COLUMNS * (comm.getRank() + 1) / comm.getSize() - first);
        }

        int cells() {
            return ROWS * width;
        }

        double valueAt(int cell) {
            int row = cell / width;
            return 1 + row + (first + cell % width) / 100.0;
        }

        /** Makes the file look like this strip alone. */
        void show(File file) {
            int[] sizes = {ROWS, COLUMNS};
            try (Datatype strip = Datatype.createSubarray(
                    sizes, new int[] {ROWS, width}, new int[] {0, first}, MPI.ORDER_C, MPI.DOUBLE)) {
                strip.commit();
                file.setView(0, MPI.DOUBLE, strip, "external32");
            }
        }
    }
}
