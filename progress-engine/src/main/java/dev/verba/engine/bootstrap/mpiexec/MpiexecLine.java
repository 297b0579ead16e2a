package dev.verba.engine.bootstrap.mpiexec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.pmi.PmiLine;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.os.Uninterruptibly;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** PMI-1 to our own {@code mpiexec}, over a socket that opens with the ticket's greeting. */
public final class MpiexecLine implements PmiLine {
    /** In UTF-8 and then Base64 a character takes at most four bytes. */
    static final int MAX_MESSAGE_CHARS = PmiMessage.MAX_LINE_BYTES / 5;

    private final Ticket ticket;
    private final Socket socket;
    private @Nullable DeathWatch deaths;

    public MpiexecLine(Ticket ticket) {
        this.ticket = ticket;
        try {
            socket = Uninterruptibly.callOnSocket(() -> connect(ticket));
        } catch (IOException e) {
            throw new BootstrapException(
                    "Rank " + ticket.rank() + " cannot reach mpiexec at " + ticket.launcher() + ": " + e.getMessage(),
                    e);
        }
    }

    @Override
    public void write(byte[] message) throws IOException {
        var _ = Uninterruptibly.callOnSocket(() -> send(socket, message));
    }

    @Override
    public int read(byte[] into) throws IOException {
        return Uninterruptibly.callOnSocket(() -> socket.getInputStream().read(into));
    }

    @Override
    public void abort(int status, String message) {
        abort(ticket, status, message);
    }

    /** Uses a connection of its own, so that it works before Init, after Finalize and during a fence. */
    static void abort(Ticket ticket, int status, String message) {
        try {
            Exit.flush();
            String shown = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
            PmiMessage request = PmiMessage.command("abort")
                    .with("exitcode", status)
                    .with("message", PmiMessage.encode(shown.getBytes(UTF_8)));
            // The launcher answers when it has stored the message. Exiting sooner would look like another fault.
            var _ = exchange(ticket, request.bytes());
            letHooksFinish();
        } catch (Descriptors.ExhaustedException | OutOfMemoryError _) {
            Exit.print(message); // The launcher is still there, and sees the exit.
        } catch (IOException e) {
            Exit.print(message);
            Lifeline.cleanUpAlone(ticket);
        } finally {
            Exit.halt(status);
        }
    }

    /**
     * A scheduler may send SIGTERM to all ranks, of which some then lose their peers while they save their state. The JDK
     * runs the hooks on behalf of a thread of this name, and then halts. If they do not end, the launcher kills the rank.
     */
    private static void letHooksFinish() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("SIGTERM handler")) {
                Uninterruptibly.join(thread, Duration.ofDays(1));
            }
        }
    }

    /** {@return the answer to a request that is no part of PMI-1} Its own connection keeps other requests from waiting. */
    static PmiMessage ask(Ticket ticket, byte[] request) throws IOException {
        return PmiMessage.parse(exchange(ticket, request));
    }

    private static String exchange(Ticket ticket, byte[] request) throws IOException {
        return Uninterruptibly.callOnSocket(() -> {
            try (Socket own = connect(ticket)) {
                String answer = new BufferedReader(
                                new InputStreamReader(send(own, request).getInputStream(), UTF_8))
                        .readLine();
                if (answer == null) {
                    throw new IOException("it closed the connection");
                }
                return answer;
            }
        });
    }

    @Override
    public synchronized Deaths deaths() {
        if (deaths == null) {
            deaths = new DeathWatch(ticket, this::abort);
        }
        return deaths;
    }

    @Override
    public synchronized void close() throws IOException {
        if (deaths != null) {
            deaths.close();
        }
        socket.close();
    }

    /** A plain socket, which an interrupt of a platform thread does not close. */
    static Socket connect(Ticket ticket) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.setTcpNoDelay(true); // This is what opens the descriptor.
        } catch (IOException e) {
            throw Descriptors.explain(e);
        }
        socket.connect(ticket.launcher());
        return send(socket, ticket.greeting());
    }

    private static Socket send(Socket socket, byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return socket;
    }
}
