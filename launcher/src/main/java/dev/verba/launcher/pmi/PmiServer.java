package dev.verba.launcher.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Serves PMI-1 on loopback, on one thread, to those who know the job's secret. */
public final class PmiServer implements AutoCloseable {
    private final JobIdentity job;
    private final int size;
    private final PmiHandler service;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel acceptor = ServerSocketChannel.open();
    private final InetSocketAddress address;
    private final Thread thread = new Thread(this::serve, "verba-pmi");

    /** Connections that have not greeted yet, oldest first. No clock drops them, since a rank can be very slow. */
    private final SequencedSet<PmiConnection> strangers = new LinkedHashSet<>();

    /** What has come through agents: a few requests for each rank. */
    private final Queue<Runnable> relayed = new ConcurrentLinkedQueue<>();

    private final int maxStrangers;
    private volatile boolean closing;

    private PmiServer(JobIdentity job, int size, PmiHandler service) throws IOException {
        this.job = job;
        this.size = size;
        this.service = service;
        this.maxStrangers = 3 * size + 64; // a rank connects for PMI, for its lifeline and to abort
        acceptor.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), maxStrangers);
        acceptor.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        this.address = (InetSocketAddress) acceptor.getLocalAddress();
    }

    /** Starts to serve a job whose ranks are on the hosts with these numbers. */
    public static PmiServer start(JobIdentity job, int[] hostOfRank, PmiListener listener) throws IOException {
        return start(job, hostOfRank.length, new PmiService(job.id(), hostOfRank, listener));
    }

    public static PmiServer start(JobIdentity job, int size, PmiHandler handler) throws IOException {
        PmiServer server = new PmiServer(job, size, handler);
        server.thread.setDaemon(true);
        server.thread.start();
        return server;
    }

    public Ticket ticket(int rank) {
        return new Ticket(job, rank, size, address);
    }

    /** Serves the request of a rank on another host, whose agent has checked its greeting. Does not wait. */
    public void relay(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
        execute(() -> {
            try {
                service.serve(rank, request, answer);
            } catch (IllegalArgumentException e) {
                answer.accept(PmiService.failure("error", "malformed request"));
            }
        });
    }

    /** Runs it on the server's thread, after all that has been relayed. Does not wait. */
    public void execute(Runnable task) {
        relayed.add(task);
        selector.wakeup();
    }

    /** See {@link PmiHandler#died}. Does not wait. */
    public void died(int rank) {
        relayed.add(() -> service.died(rank));
        selector.wakeup();
    }

    /** See {@link PmiHandler#condemn}. Does not wait. */
    public void condemn(int rank) {
        relayed.add(() -> service.condemn(rank));
        selector.wakeup();
    }

    /** Also ends the thread, which would hold up the JVM's exit from inside its native call. */
    @Override
    public void close() throws IOException {
        closing = true;
        selector.wakeup();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }

    private void serve() {
        try {
            while (!closing) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (key.attachment() instanceof PmiConnection connection) {
                        connection.proceed(this::rankOf, service);
                        if (!connection.isStranger()) {
                            strangers.remove(connection);
                        }
                    } else {
                        accept();
                    }
                }
                selector.selectedKeys().clear();
                for (Runnable request; (request = relayed.poll()) != null; ) {
                    request.run();
                }
            }
        } catch (IOException | RuntimeException e) {
            service.serverFailed(e);
        }
    }

    private void accept() throws IOException {
        SocketChannel channel = acceptor.accept();
        if (channel == null) {
            return;
        }
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        SelectionKey key = channel.register(selector, SelectionKey.OP_READ);
        PmiConnection connection = new PmiConnection(key, ticket(0).greeting().length);
        key.attach(connection);
        strangers.add(connection);
        if (strangers.size() > maxStrangers) {
            strangers.removeFirst().close();
        }
    }

    /** {@return the rank whose ticket has this greeting, or -1} */
    private int rankOf(byte[] greeting) {
        int rank = HexFormat.fromHexDigits(new String(greeting, greeting.length - 8, 8, US_ASCII));
        boolean right = rank >= 0
                && rank < size
                && MessageDigest.isEqual(greeting, ticket(rank).greeting());
        return right ? rank : -1;
    }
}
