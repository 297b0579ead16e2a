package mpi;

import dev.verba.engine.os.Uninterruptibly;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Makes an intercommunicator out of a socket: each end opens a port and names it, and they meet at the lesser name. */
final class Joining {
    private Joining() {}

    static Intercomm over(@Nullable Socket socket) {
        LocalRank rank = LocalRank.current();
        String ours = Ports.open();
        try {
            String theirs = swap(Mistake.requireGiven(socket, MPI.ERR_ARG, "socket"), ours);
            return ours.compareTo(theirs) < 0 ? MPI.COMM_SELF.accept(ours, 0) : MPI.COMM_SELF.connect(theirs, 0);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        } finally {
            Intracomm.closePort(ours);
        }
    }

    private static String swap(Socket socket, String ours) {
        try {
            return Uninterruptibly.call(() -> {
                new DataOutputStream(socket.getOutputStream()).writeUTF(ours);
                return new DataInputStream(socket.getInputStream()).readUTF();
            });
        } catch (IOException e) {
            throw new Mistake(
                    MPI.ERR_OTHER,
                    "The socket failed (" + e + "). It must be connected to a process that joins too.",
                    e);
        }
    }
}
