package dev.verba.engine.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Proxy;
import java.net.Socket;

/** PMI-1 to our own {@code mpiexec}, over a socket that opens with the ticket's greeting. */
final class MpiexecLine implements PmiLine {
    /** In UTF-8 and then Base64 a character takes at most four bytes. */
    static final int MAX_MESSAGE_CHARS = PmiMessage.MAX_LINE_BYTES / 5;

    private final Ticket ticket;
    private final Socket socket;

    MpiexecLine(Ticket ticket) {
        this.ticket = ticket;
        try {
            socket = connect(ticket);
        } catch (IOException e) {
            throw new BootstrapException(
                    "Rank " + ticket.rank() + " cannot reach mpiexec at " + ticket.launcher() + ": " + e.getMessage(),
                    e);
        }
    }

    @Override
    public void write(byte[] message) throws IOException {
        socket.getOutputStream().write(message);
    }

    @Override
    public int read(byte[] into) throws IOException {
        return socket.getInputStream().read(into);
    }

    @Override
    public void abort(int status, String message) {
        abort(ticket, status, message);
    }

    /** Uses a connection of its own, so that it works before Init, after Finalize and during a fence. */
    static void abort(Ticket ticket, int status, String message) {
        Exit.flush();
        String shown = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
        PmiMessage request = PmiMessage.command("abort")
                .with("exitcode", status)
                .with("message", PmiMessage.encode(shown.getBytes(UTF_8)));
        try (Socket own = connect(ticket)) {
            own.getOutputStream().write(request.bytes());
            // The launcher answers when it has stored the message. Exiting sooner would look like another fault.
            if (own.getInputStream().read() < 0) {
                throw new IOException("mpiexec has gone");
            }
        } catch (IOException e) {
            Exit.print(message);
            Lifeline.cleanUpAlone(ticket);
        } finally {
            Exit.halt(status);
        }
    }

    /** {@return the answer to a request that is no part of PMI-1} Its own connection keeps other requests from waiting. */
    static PmiMessage ask(Ticket ticket, byte[] request) throws IOException {
        try (Socket own = connect(ticket)) {
            own.getOutputStream().write(request);
            String answer = new BufferedReader(new InputStreamReader(own.getInputStream(), UTF_8)).readLine();
            if (answer == null) {
                throw new IOException("it closed the connection");
            }
            return PmiMessage.parse(answer);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    /** A plain socket, because a channel would close when the program interrupts the thread that uses it. */
    private static Socket connect(Ticket ticket) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        socket.setTcpNoDelay(true);
        socket.connect(ticket.launcher());
        socket.getOutputStream().write(ticket.greeting());
        return socket;
    }
}
