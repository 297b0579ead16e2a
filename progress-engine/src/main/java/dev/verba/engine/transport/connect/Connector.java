package dev.verba.engine.transport.connect;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gets exactly one authenticated socket to each peer that this rank calls or is called by. When both call at once, the
 * lower rank keeps the socket that it authenticates first and says so on each.
 */
public final class Connector implements AutoCloseable {
    /** Called on helper threads. A peer gets one call of {@code connected}, and one of {@code failed}, at most. */
    public interface Handler {
        /** If this throws, {@link #failed} follows. */
        void connected(int peer, Negotiation negotiation) throws IOException;

        void failed(int peer, LinkFailure failure);
    }

    private enum State {
        CONNECTED,
        FAILED
    }

    private static final String KEY = "listener";
    private static final Duration ANSWER_TIME = Duration.ofMinutes(2);
    private static final byte KEEP = 1;
    private static final byte SPARE = 2;

    private final Bootstrap bootstrap;
    private final Handler handler;
    private final Dialer dialer;
    private final Listener listener;
    private final Map<Integer, State> states = new ConcurrentHashMap<>();
    private final Set<Integer> callers = ConcurrentHashMap.newKeySet();
    private boolean closed;

    // Kept apart so that ranks whose threads are all calling each other can still answer.
    private final HelperThreads calling = new HelperThreads("verba-link-call");
    private final HelperThreads answering = new HelperThreads("verba-link-answer");

    private Connector(Bootstrap bootstrap, List<Subnet> subnets, Handler handler) throws IOException {
        this.bootstrap = bootstrap;
        this.handler = handler;
        Handshake handshake = new Handshake(bootstrap.rank(), bootstrap.size(), bootstrap.secret());
        this.dialer = new Dialer(handshake, subnets);
        this.listener =
                new Listener(subnets.stream().map(Subnet::address).toList(), handshake, ANSWER_TIME, this::admit);
    }

    /** Starts listening, and publishes where. Peers can call after the next fence. */
    public static Connector listen(Bootstrap bootstrap, Interfaces interfaces, Handler handler)
            throws TransportUnavailableException {
        List<Subnet> subnets = subnets(bootstrap, interfaces);
        Connector connector;
        try {
            connector = new Connector(bootstrap, subnets, handler);
        } catch (IOException e) {
            throw TransportUnavailableException.broken("cannot listen on " + e.getMessage());
        }
        bootstrap.put(KEY, Endpoints.encode(connector.listener.endpoints()));
        connector.listener.start();
        return connector;
    }

    /** {@return where a rank of this job listens} */
    static List<Subnet> subnets(Bootstrap bootstrap, Interfaces interfaces) throws TransportUnavailableException {
        return bootstrap.hostRanks().length == bootstrap.size()
                ? List.of(new Subnet(InetAddress.getLoopbackAddress(), 0))
                : interfaces.choose().stream().map(Interfaces.Address::subnet).toList();
    }

    /** Starts calling a peer, unless it has called first. Call it once for a peer. */
    public void connect(int peer) {
        if (!states.containsKey(peer)) {
            calling.run(() -> call(peer));
        }
    }

    private void call(int peer) {
        if (states.containsKey(peer)) {
            return;
        }
        try (Conversation conversation = dialer.dial(peer, lookUp(peer))) {
            settle(peer, conversation);
        } catch (IOException | RuntimeException | Error e) {
            failUnlessSettled(peer, e);
        }
    }

    /** Excludes {@link #close}, whose interrupt could otherwise close the launcher's channel. */
    private synchronized List<InetSocketAddress> lookUp(int peer) throws IOException {
        if (closed) {
            throw new IOException("this rank is closing its links");
        }
        byte[] published = bootstrap.get(peer, KEY);
        if (published == null) {
            throw new IOException("it does not listen for links");
        }
        return Endpoints.decode(published);
    }

    private void admit(Handshake.Caller caller, SocketChannel socket) {
        if (callers.add(caller.rank())) {
            answering.run(() -> answer(caller, socket));
        } else {
            Conversation.discard(socket);
        }
    }

    private void answer(Handshake.Caller caller, SocketChannel socket) {
        try (Conversation conversation = new Conversation(socket)) {
            conversation.begin();
            conversation.write(caller.proof());
            settle(caller.rank(), conversation);
        } catch (IOException | RuntimeException | Error e) {
            failUnlessSettled(caller.rank(), e);
        }
    }

    /** Where this rank has already given up on the peer it says nothing, and the closed socket tells the peer. */
    private void settle(int peer, Conversation conversation) throws IOException {
        boolean decides = bootstrap.rank() < peer;
        if (!decides && conversation.read(1)[0] == SPARE) {
            return;
        }
        State earlier = states.putIfAbsent(peer, State.CONNECTED);
        if (earlier == null) {
            use(peer, conversation, decides);
        } else if (decides && earlier == State.CONNECTED) {
            conversation.write(ByteBuffer.wrap(new byte[] {SPARE}));
        }
    }

    private void use(int peer, Conversation conversation, boolean decides) {
        try {
            if (decides) {
                conversation.write(ByteBuffer.wrap(new byte[] {KEEP}));
            }
            handler.connected(peer, conversation);
        } catch (IOException | RuntimeException | Error e) {
            handler.failed(peer, failure(e));
        }
    }

    private void failUnlessSettled(int peer, Throwable cause) {
        if (states.putIfAbsent(peer, State.FAILED) == null) {
            handler.failed(peer, failure(cause));
        }
    }

    /** Whatever is thrown on a helper thread must reach the engine, which would otherwise wait for ever. */
    private LinkFailure failure(Throwable cause) {
        if (!(cause instanceof IOException)) {
            return new LinkFailure(false, "setting up the link failed: " + cause);
        }
        String remedy = bootstrap.hostRanks().length == bootstrap.size()
                ? ""
                : ". If that rank is alive, check firewalls, or name a network that all hosts share with "
                        + Interfaces.INCLUDE.name();
        return new LinkFailure(true, "setting up the link failed: " + cause.getMessage() + remedy);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        listener.close();
        calling.close();
        answering.close();
    }
}
