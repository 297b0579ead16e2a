import java.nio.ByteBuffer;
import mpi.MPI;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Two ranks swap buffers that Arrow's Netty allocator gave them. */
public class ArrowSwap {
    private static final int BYTES = 1 << 20;

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int peer = 1 - rank;
        try (BufferAllocator allocator = new RootAllocator();
                ArrowBuf out = allocator.buffer(BYTES);
                ArrowBuf in = allocator.buffer(BYTES)) {
            for (int at = 0; at < BYTES; at += Integer.BYTES) {
                out.setInt(at, at + rank);
            }
            ByteBuffer from = out.nioBuffer(0, BYTES);
            ByteBuffer to = in.nioBuffer(0, BYTES);
            MPI.COMM_WORLD.sendRecv(from, BYTES, MPI.BYTE, peer, 0, to, BYTES, MPI.BYTE, peer, 0);
            for (int at = 0; at < BYTES; at += Integer.BYTES) {
                if (in.getInt(at) != at + peer) {
                    throw new AssertionError("wrong data at " + at);
                }
            }
        }
        String netty = io.netty.util.Version.identify().get("netty-buffer").artifactVersion();
        System.out.println("swapped over " + MPI.COMM_WORLD.getTransport(peer) + " beside Netty " + netty);
        MPI.Finalize();
    }
}
