package dev.verba.launcher.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PmiServerTest implements PmiListener {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final List<Socket> sockets = new ArrayList<>();
    private PmiServer server;

    @BeforeEach
    void start() throws IOException {
        server = PmiServer.start(JobIdentity.random(), new int[2], this);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void listensOnLoopbackOnly() {
        assertTrue(server.ticket(0).launcher().getAddress().isLoopbackAddress());
    }

    @Test
    void aValueIsVisibleAfterTheBarrierAndNotBefore() throws IOException {
        Socket first = connect(server.ticket(0).greeting());
        Socket second = connect(server.ticket(1).greeting());
        String value = "v".repeat(500_000);
        assertEquals("cmd=put_result rc=0", ask(first, "cmd=put key=k value=" + value));
        assertTrue(ask(second, "cmd=get key=k").contains("rc=-1"));
        first.getOutputStream().write("cmd=barrier_in\n".getBytes(US_ASCII));
        assertEquals("cmd=barrier_out rc=0", ask(second, "cmd=barrier_in"));
        assertEquals("cmd=get_result rc=0 value=" + value, ask(second, "cmd=get key=k"));
    }

    @Test
    void aRankJoinsOnlyOnce() throws IOException {
        assertTrue(ask(connect(server.ticket(1).greeting()), "cmd=init").contains("rc=0"));
        assertTrue(ask(connect(server.ticket(1).greeting()), "cmd=init").contains("rc=-1"));
        assertEquals(List.of("joined 1"), heard);
    }

    @Test
    void strangersAndBrokenRequestsAreDroppedAndTheJobGoesOn() throws IOException {
        Ticket ticket = server.ticket(0);
        String abort = "cmd=abort exitcode=1";
        assertNull(ask(connect(new Ticket(JobIdentity.random(), 0, 2, ticket.launcher()).greeting()), abort));
        assertNull(ask(connect(server.ticket(2).greeting()), abort));
        assertNull(ask(connect(server.ticket(-1).greeting()), abort));
        assertNull(ask(connect(new byte[100]), abort));
        assertNull(ask(connect(ticket.greeting()), "cmd=abort exitcode=x"));
        assertNull(ask(connect(ticket.greeting()), "cmd=spawn request=AAAA"));
        assertNull(ask(connect(ticket.greeting()), "x".repeat(3 << 20)));
        Socket oldestSilent = connect(new byte[0]);
        for (int i = 0; i < 80; i++) {
            connect(new byte[0]);
        }
        assertEquals(-1, oldestSilent.getInputStream().read());
        assertTrue(ask(connect(ticket.greeting()), "cmd=init").contains("rc=0"));
        assertEquals(List.of("joined 0"), heard);
    }

    private Socket connect(byte[] greeting) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.connect(server.ticket(0).launcher());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(greeting);
        return socket;
    }

    /** {@return the answer, or null if the server hung up} */
    private static String ask(Socket socket, String request) throws IOException {
        try {
            socket.getOutputStream().write((request + "\n").getBytes(US_ASCII));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
        } catch (SocketException reset) {
            return null;
        }
    }

    @Override
    public void joined(int rank) {
        heard.add("joined " + rank);
    }

    @Override
    public void finished(int rank) {
        heard.add("finished " + rank);
    }

    @Override
    public void aborted(int rank, int status, String message) {
        heard.add("aborted " + rank);
    }

    @Override
    public void watching(int rank, Runnable askForStacks) {
        askForStacks.run();
    }

    @Override
    public void stacks(int rank, String text) {
        heard.add("stacks " + text);
    }

    @Override
    public String spawn(int rank, SpawnRequest request) {
        heard.add("spawn");
        return "";
    }

    @Override
    public void serverFailed(Exception cause) {
        heard.add(cause.toString());
    }
}
