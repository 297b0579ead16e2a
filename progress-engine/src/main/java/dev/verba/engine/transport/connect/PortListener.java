package dev.verba.engine.transport.connect;

import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/**
 * Where processes of other jobs can call. Its name says where it is and holds its secret, so whoever is told the name gets
 * in, and nobody else does.
 */
public final class PortListener implements AutoCloseable {
    /** No name is longer, since a host offers at most 16 addresses. */
    public static final int MAX_NAME_CHARS = 480;

    private static final String PREFIX = "verba-port:";
    private static final int SECRET_BYTES = 16;
    private static final Duration ANSWER_TIME = Duration.ofMinutes(2);

    // The two parts in the handshake, where a job has ranks.
    private static final int OWNER = 0;
    private static final int CALLER = 1;
    private static final int PARTS = 2;

    private final Listener listener;
    private final String name;

    /** Starts listening. The consumer gets each proven caller on the listener's thread, so it must not wait. */
    public PortListener(TransportContext context, Consumer<PortConnection> callers) throws IOException {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        KeepAlive keepAlive = new KeepAlive(context.params());
        listener = new Listener(
                subnets(context).stream().map(Subnet::address).toList(),
                new PortRange(context.params(), context.bootstrap()),
                new Handshake(OWNER, PARTS, secret),
                ANSWER_TIME,
                (caller, socket) -> admit(caller, socket, keepAlive, callers),
                CrashReport.forHelpers(context.bootstrap()));
        HexFormat hex = HexFormat.of();
        name = PREFIX + hex.formatHex(secret) + ":" + PmiMessage.encode(Endpoints.encode(listener.endpoints()));
        listener.start();
    }

    private static void admit(
            Handshake.Caller caller, SocketChannel socket, KeepAlive keepAlive, Consumer<PortConnection> callers) {
        SetupSocket setup = new SetupSocket(socket);
        try {
            setup.answer(caller);
            callers.accept(new PortConnection(setup, keepAlive));
        } catch (IOException _) {
            setup.close(); // The caller has gone.
        }
    }

    private static List<Subnet> subnets(TransportContext context) throws IOException {
        try {
            return Connector.subnets(context.bootstrap(), new Interfaces(context.params()));
        } catch (TransportUnavailableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public String name() {
        return name;
    }

    /**
     * Calls the port of that name, and waits to be let in.
     *
     * @throws IllegalArgumentException if it is no port's name
     */
    public static PortConnection call(TransportContext context, String name) throws IOException {
        String[] fields = name.split(":", -1);
        if (!name.startsWith(PREFIX)
                || name.length() > MAX_NAME_CHARS
                || fields.length != 3
                || fields[1].length() != 2 * SECRET_BYTES
                || fields[2].isEmpty()) {
            throw new IllegalArgumentException("it has another form");
        }
        List<InetSocketAddress> endpoints;
        try {
            endpoints = Endpoints.decode(PmiMessage.decode(fields[2]));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("its addresses are damaged", e);
        }
        Handshake handshake = new Handshake(CALLER, PARTS, HexFormat.of().parseHex(fields[1]));
        return new PortConnection(
                new Dialer(handshake, subnets(context)).dial(OWNER, endpoints), new KeepAlive(context.params()));
    }

    @Override
    public void close() {
        listener.close();
    }
}
