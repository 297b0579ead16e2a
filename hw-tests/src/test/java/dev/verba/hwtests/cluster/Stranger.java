package dev.verba.hwtests.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Calls each {@code ADDRESS:PORT} that it is given without knowing the secret, and fails unless it is dropped. It leaves
 * a crowd of silent callers at each until its standard input ends.
 */
public final class Stranger {
    /** More than any listener keeps waiting. */
    private static final int CROWD = 300;

    private static final int PATIENCE_MILLIS = 60_000;

    private Stranger() {}

    public static void main(String[] listeners) throws IOException {
        byte[] hugeLength = new byte[4096];
        Arrays.fill(hugeLength, (byte) 0x7f);
        byte[] garbage = "GET / HTTP/1.1\r\n\r\n".repeat(10).getBytes(US_ASCII);
        // Both are well formed: rank 1's answer to rank 0's challenge, and rank 1's greeting to mpiexec.
        byte[] wrongSignature = Arrays.copyOf(new byte[] {0, 0, 0, 1}, 200);
        byte[] wrongSecret = ("ab".repeat(32) + "00000001" + "cmd=abort exitcode=9\n").getBytes(US_ASCII);

        List<Socket> silent = new ArrayList<>();
        for (String listener : listeners) {
            for (byte[] words : List.of(hugeLength, garbage, wrongSignature, wrongSecret)) {
                try (Socket socket = call(listener)) {
                    socket.getOutputStream().write(words);
                    awaitDrop(socket);
                }
            }
            Socket oldest = call(listener);
            for (int i = 0; i < CROWD; i++) {
                silent.add(call(listener));
            }
            awaitDrop(oldest);
        }
        System.out.println("dropped by " + listeners.length);
        System.in.readAllBytes();
        for (Socket socket : silent) {
            socket.close();
        }
    }

    private static Socket call(String listener) throws IOException {
        int colon = listener.lastIndexOf(':');
        Socket socket = new Socket(listener.substring(0, colon), Integer.parseInt(listener.substring(colon + 1)));
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    private static void awaitDrop(Socket socket) throws IOException {
        try (socket) {
            socket.getInputStream().readAllBytes();
        } catch (SocketException _) {
            // Reset, since the listener did not read it all. A timeout is of another class.
        }
    }
}
