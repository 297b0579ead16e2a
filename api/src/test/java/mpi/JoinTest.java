package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class JoinTest {
    @Test
    void theEndsOfASocketGetAnIntercommunicatorAndKeepTheSocket() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ThreadRanks.of(2).run(world -> {
                int rank = world.getRank();
                try (Socket socket = rank == 0
                        ? listener.accept()
                        : new Socket(listener.getInetAddress(), listener.getLocalPort())) {
                    Intercomm joined = Comm.join(socket);
                    int[] value = {rank};
                    joined.sendRecvReplace(value, 1, MPI.INT, 0, 0, 0, 0);
                    assertEquals(1 - rank, value[0]);
                    socket.getOutputStream().write(40 + rank);
                    assertEquals(41 - rank, socket.getInputStream().read());
                    joined.disconnect();
                }
                try (Socket unconnected = new Socket()) {
                    Errors.expect(MPI.ERR_OTHER, () -> Comm.join(unconnected), "in join", "must be connected");
                }
            });
        }
    }
}
