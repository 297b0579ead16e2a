package mpi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the tests of files share. */
final class TestFiles {
    static final int SCRATCH = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

    private TestFiles() {}

    /** {@return a new file that goes when it is closed} The hints are keys and values in turn. */
    static File scratch(Comm comm, Path folder, String... hints) {
        return new File(comm, folder.resolve("data").toString(), SCRATCH, info(hints));
    }

    static Info info(String... pairs) {
        Info info = new Info();
        for (int i = 0; i < pairs.length; i += 2) {
            info.set(pairs[i], pairs[i + 1]);
        }
        return info;
    }

    static Datatype committed(Datatype type) {
        type.commit();
        return type;
    }

    /** Makes this rank see every so-manyth int, from the one at its rank. */
    static void interleave(File file, int rank, int stride, String datarep) {
        file.setView(4L * rank, MPI.INT, committed(Datatype.createResized(MPI.INT, 0, 4 * stride)), datarep);
    }

    /** {@return what the scratch file holds once all ranks have come here, read without MPI} */
    static int[] ints(Comm comm, Path folder, ByteOrder order) throws IOException {
        comm.barrier();
        IntBuffer all = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("data")))
                .order(order)
                .asIntBuffer();
        comm.barrier();
        return Ints.array(all.capacity(), all::get);
    }

    static int[] ints(Comm comm, Path folder) throws IOException {
        return ints(comm, folder, ByteOrder.nativeOrder());
    }

    /** {@return the sum of a counter over the ranks} */
    static long total(Comm comm, String counter) {
        long[] sum = {Cluster.counter(counter)};
        comm.allReduce(sum, 1, MPI.LONG, MPI.SUM);
        return sum[0];
    }
}
