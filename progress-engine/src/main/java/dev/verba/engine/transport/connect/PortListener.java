package dev.verba.engine.transport.connect;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.mpiexec.Spawns;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.lang.Thread.UncaughtExceptionHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Where processes that are not yet in one job with this one can call, from any host, if they know the secret. The consumer
 * gets each proven caller on the listener's thread, so it must not wait.
 */
public final class PortListener implements AutoCloseable {
    private static final Duration ANSWER_TIME = Duration.ofMinutes(2);

    // The two parts in the handshake, where a job has ranks.
    private static final int OWNER = 0;
    private static final int CALLER = 1;
    private static final int PARTS = 2;

    private final Listener listener;
    private final PortAddress address;

    private PortListener(
            Params params,
            List<InetAddress> addresses,
            Listener.Binder binder,
            byte[] secret,
            Consumer<PortConnection> callers,
            UncaughtExceptionHandler guard)
            throws IOException {
        KeepAlive keepAlive = new KeepAlive(params);
        listener = new Listener(
                addresses,
                binder,
                new Handshake(OWNER, PARTS, secret),
                ANSWER_TIME,
                (caller, socket) -> admit(caller, socket, keepAlive, callers),
                guard);
        address = new PortAddress(listener.endpoints(), secret);
        listener.start();
    }

    /**
     * Starts listening for a rank of a job, with a secret of its own.
     *
     * @param forKin whether only jobs of the same launcher will call, so that loopback does if they are all on this host
     */
    public static PortListener open(TransportContext context, boolean forKin, Consumer<PortConnection> callers)
            throws IOException {
        Bootstrap job = context.bootstrap();
        Params params = context.params();
        List<InetAddress> addresses = forKin && job.hostRanks().length == job.size() && !Spawns.hasKinElsewhere()
                ? List.of(InetAddress.getLoopbackAddress())
                : addresses(params);
        return new PortListener(
                params,
                addresses,
                new PortRange(params, job),
                PortAddress.newSecret(),
                callers,
                CrashReport.forHelpers(job));
    }

    /** Starts listening on the interfaces and ports that the parameters allow, from that place in the range on. */
    public static PortListener anywhere(
            Params params, int place, byte[] secret, Consumer<PortConnection> callers, UncaughtExceptionHandler guard)
            throws IOException {
        return new PortListener(params, addresses(params), new PortRange(params, place), secret, callers, guard);
    }

    private static List<InetAddress> addresses(Params params) throws IOException {
        return subnets(params).stream().map(Subnet::address).toList();
    }

    /** Starts listening there, or throws a {@link java.net.BindException} if the port is taken. */
    public static PortListener at(
            Params params,
            InetSocketAddress local,
            byte[] secret,
            Consumer<PortConnection> callers,
            UncaughtExceptionHandler guard)
            throws IOException {
        ServerSocketChannel server = PortRange.listen(local.getAddress(), local.getPort());
        try {
            return new PortListener(params, List.of(local.getAddress()), _ -> server, secret, callers, guard);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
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

    private static List<Subnet> subnets(Params params) throws IOException {
        try {
            return new Interfaces(params)
                    .choose().stream().map(Interfaces.Address::subnet).toList();
        } catch (TransportUnavailableException e) {
            throw Descriptors.explain(new IOException(e.getMessage(), e));
        }
    }

    public PortAddress address() {
        return address;
    }

    /** Calls a port, and waits to be let in. */
    public static PortConnection call(Params params, PortAddress port) throws IOException {
        // One address needs no ordering, and listing the interfaces is slow where there are many.
        List<Subnet> own = port.endpoints.size() > 1 ? subnets(params) : List.of();
        Dialer dialer = new Dialer(new Handshake(CALLER, PARTS, port.secret()), own);
        return new PortConnection(dialer.dial(OWNER, port.endpoints), new KeepAlive(params));
    }

    @Override
    public void close() {
        listener.close();
    }
}
