package timing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import mpi.MPI;

/**
 * How long a cache line takes between the cores of ranks 0 and 1. A virtual machine's cores move near and far, which
 * changes a message's time fourfold. The lines are in a file that driver.py names, and never pass through the library.
 */
final class CoreDistance {
    private static final int TRIPS = 4096;
    private static final int LINES = 16;
    private static final int STRIDE_BYTES = 256;
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final String FILE = System.getenv("BENCHMARK_LINES");
    private static final ByteBuffer SHARED = FILE == null ? null : map(Path.of(FILE));
    private static long ticket;

    private CoreDistance() {}

    static boolean isMeasured() {
        return SHARED != null;
    }

    /** {@return the time one way, in the quicker of two tries, or 1 if it is not measured} Both ranks call this. */
    static double nanos() {
        int rank = MPI.COMM_WORLD.getRank();
        return !isMeasured() || rank > 1 ? 1 : Math.min(bounce(rank), bounce(rank)) / TRIPS;
    }

    private static double bounce(int rank) {
        long start = System.nanoTime();
        for (int i = 0; i < TRIPS / 2; i++) {
            int at = i % LINES * STRIDE_BYTES;
            long ping = ++ticket;
            long pong = ++ticket;
            if (rank == 0) {
                LONG.setRelease(SHARED, at, ping);
            }
            while ((long) LONG.getAcquire(SHARED, at) != (rank == 0 ? pong : ping)) {
                // A pause would be timed too.
            }
            if (rank == 1) {
                LONG.setRelease(SHARED, at, pong);
            }
        }
        return (double) (System.nanoTime() - start);
    }

    private static ByteBuffer map(Path path) {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, LINES * STRIDE_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
