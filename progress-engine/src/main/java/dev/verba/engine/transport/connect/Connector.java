package dev.verba.engine.transport.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.HostName;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkMaker;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gets exactly one authenticated socket to each peer that this rank calls or is called by. When both call at once, the
 * lower rank keeps the socket that it authenticates first and says so on each. The first link to another host
 * is followed by a second call, whose socket goes to the {@link KeepAliveMonitor} at both ends. Each link that fails may be
 * followed by a further <i>round</i>, with one socket again.
 */
public final class Connector implements AutoCloseable {
    private enum State {
        CONNECTED,
        FAILED
    }

    private record Meeting(int peer, int round) {}

    private static final String KEY = "listener";
    private static final Duration ANSWER_TIME = Duration.ofMinutes(2);
    private static final int MOST_ADDRESS_BYTES = 64 << 10;
    private static final int WATCH_AGAIN = -1;
    private static final byte KEEP = 1;
    private static final byte SPARE = 2;
    private static final char WATCH = '+';
    private static final char NO_WATCH = '-';

    private final Bootstrap bootstrap;
    private final CrashReport guard;
    private final LinkMaker handler;
    private final Dialer dialer;
    private final Listener listener;
    private final Map<Meeting, State> states = new ConcurrentHashMap<>();
    private final Map<Integer, Integer> callsFrom = new ConcurrentHashMap<>();
    private final AtomicInteger lookUpsDue = new AtomicInteger();
    private final KeepAlive keepAlive;
    private final KeepAliveMonitor watch;
    private final Set<Integer> watchedHosts = ConcurrentHashMap.newKeySet();
    private final Map<Integer, String> hostNames = new ConcurrentHashMap<>();
    private final Set<Integer> told = ConcurrentHashMap.newKeySet();

    /** The sockets that are links, or on which one is being made. */
    private final Set<SetupSocket> carrying = ConcurrentHashMap.newKeySet();

    private volatile boolean closed;

    /** Where peers listen, for calls that may be made when the launcher cannot be asked. */
    private final Map<Integer, byte[]> addresses = new ConcurrentHashMap<>();

    // Kept apart so that ranks whose threads are all calling each other can still answer.
    private final HelperThreads calling;
    private final HelperThreads answering;

    // These wait for the two ranks to poll, which a first link must never do.
    private final HelperThreads callingAgain;
    private final HelperThreads answeringAgain;

    private Connector(Bootstrap bootstrap, Params params, List<Subnet> subnets, LinkMaker handler) throws IOException {
        this.bootstrap = bootstrap;
        this.guard = CrashReport.forHelpers(bootstrap);
        this.calling = new HelperThreads("verba-link-call", guard);
        this.answering = new HelperThreads("verba-link-answer", guard);
        this.callingAgain = new HelperThreads("verba-link-recall", guard);
        this.answeringAgain = new HelperThreads("verba-link-reanswer", guard);
        this.keepAlive = new KeepAlive(params);
        this.watch = new KeepAliveMonitor(keepAlive, this::watchBroke, guard);
        this.handler = handler;
        Handshake handshake = new Handshake(bootstrap.rank(), bootstrap.size(), bootstrap.secret());
        this.dialer = new Dialer(handshake, subnets);
        this.listener = new Listener(
                subnets.stream().map(Subnet::address).toList(),
                new PortRange(params, bootstrap),
                handshake,
                ANSWER_TIME,
                this::admit,
                guard);
    }

    /** Starts listening, and publishes where. Peers can call after the next fence. */
    public static Connector listen(Bootstrap bootstrap, Interfaces interfaces, LinkMaker handler)
            throws TransportUnavailableException {
        List<Subnet> subnets = subnets(bootstrap, interfaces);
        Connector connector;
        try {
            connector = new Connector(bootstrap, interfaces.params(), subnets, handler);
        } catch (Descriptors.ExhaustedException e) {
            throw TransportUnavailableException.broken(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw TransportUnavailableException.broken("cannot listen on " + e.getMessage());
        }
        bootstrap.put(KEY, Endpoints.encode(connector.listener.endpoints()));
        connector.listener.start();
        return connector;
    }

    /** {@return where a rank of this job listens} */
    private static List<Subnet> subnets(Bootstrap bootstrap, Interfaces interfaces)
            throws TransportUnavailableException {
        return bootstrap.hostRanks().length == bootstrap.size()
                ? List.of(new Subnet(InetAddress.getLoopbackAddress(), 0))
                : interfaces.choose().stream().map(Interfaces.Address::subnet).toList();
    }

    /** Starts calling a peer, unless it has called first. Call it once for a peer. */
    public void connect(int peer) {
        if (!states.containsKey(new Meeting(peer, 0))) {
            lookUpsDue.incrementAndGet();
            calling.run(() -> call(peer));
        }
    }

    /** Starts calling a peer whose link has failed, unless it has called first. */
    public void reconnect(int peer, int round) {
        Meeting meeting = new Meeting(peer, round);
        callingAgain.run(() -> {
            if (states.containsKey(meeting)) {
                return;
            }
            try (SetupSocket conversation = dialer.dial(peer, round, lookUp(peer))) {
                conversation.waitWithoutLimit(keepAlive);
                settle(meeting, conversation, true);
            } catch (IOException | RuntimeException e) {
                failUnlessSettled(meeting, e);
            }
        });
    }

    /** Starts asking where a peer listens, for a call that may be made when the launcher cannot be asked. */
    public void lookUpAhead(int peer) {
        lookUpsDue.incrementAndGet();
        calling.run(() -> {
            try {
                addresses.put(peer, published(peer));
            } catch (IOException | RuntimeException _) {
                // A call will ask again, and report it.
            } finally {
                lookUpsDue.decrementAndGet();
            }
        });
    }

    /** {@return whether a call has yet to ask the launcher where its peer listens} */
    public boolean needsLauncher() {
        return lookUpsDue.get() > 0;
    }

    private void call(int peer) {
        try {
            List<InetSocketAddress> endpoints;
            try {
                if (states.containsKey(new Meeting(peer, 0))) {
                    return;
                }
                endpoints = lookUp(peer);
            } finally {
                lookUpsDue.decrementAndGet();
            }
            try (SetupSocket conversation = dialer.dial(peer, endpoints)) {
                settle(new Meeting(peer, 0), conversation, true);
            }
        } catch (IOException | RuntimeException e) {
            failUnlessSettled(new Meeting(peer, 0), e);
        }
    }

    private List<InetSocketAddress> lookUp(int peer) throws IOException {
        byte[] known = addresses.get(peer);
        if (known == null) {
            known = published(peer);
            addresses.put(peer, known);
        }
        return Endpoints.decode(known);
    }

    /** Excludes {@link #close}, whose interrupt could otherwise close the launcher's channel. */
    private synchronized byte[] published(int peer) throws IOException {
        if (closed) {
            throw new IOException("this rank is closing its links");
        }
        byte[] published = bootstrap.get(peer, KEY);
        if (published == null) {
            throw new IOException("it does not listen for links");
        }
        return published;
    }

    private void admit(Handshake.Caller caller, SocketChannel socket) {
        if (caller.round() == WATCH_AGAIN) {
            admitWatch(caller, socket);
            return;
        }
        if (caller.round() > 0) {
            admitAgain(caller, socket);
            return;
        }
        switch (callsFrom.merge(caller.rank(), 1, Integer::sum)) {
            case 1 -> answering.run(() -> answer(caller, socket));
            case 2 -> admitWatch(caller, socket);
            default -> SetupSocket.discard(socket);
        }
    }

    /** Runs on the listener's thread, since every answering thread may be waiting for a caller who waits for this. */
    private void admitWatch(Handshake.Caller caller, SocketChannel socket) {
        try (SetupSocket conversation = new SetupSocket(socket)) {
            conversation.answer(caller);
            watch.add(caller.rank(), conversation);
        } catch (IOException e) {
            fail(caller.rank(), e);
        }
    }

    /** The proof is sent from the listener's thread, since the caller waits for it only so long. */
    private void admitAgain(Handshake.Caller caller, SocketChannel socket) {
        Meeting meeting = new Meeting(caller.rank(), caller.round());
        SetupSocket conversation = new SetupSocket(socket);
        try {
            conversation.answer(caller);
            conversation.waitWithoutLimit(keepAlive);
        } catch (IOException e) {
            conversation.close();
            failUnlessSettled(meeting, e);
            return;
        }
        answeringAgain.run(() -> {
            try (conversation) {
                settle(meeting, conversation, false);
            } catch (IOException | RuntimeException e) {
                failUnlessSettled(meeting, e);
            }
        });
    }

    private void answer(Handshake.Caller caller, SocketChannel socket) {
        try (SetupSocket conversation = new SetupSocket(socket)) {
            conversation.answer(caller);
            settle(new Meeting(caller.rank(), 0), conversation, false);
        } catch (IOException | RuntimeException e) {
            failUnlessSettled(new Meeting(caller.rank(), 0), e);
        }
    }

    /** Where this rank has already given up on the peer it says nothing, and the closed socket tells the peer. */
    private void settle(Meeting meeting, SetupSocket conversation, boolean called) throws IOException {
        boolean decides = bootstrap.rank() < meeting.peer();
        if (!decides && conversation.read(1)[0] == SPARE) {
            return;
        }
        State earlier = states.putIfAbsent(meeting, State.CONNECTED);
        if (earlier == null) {
            use(meeting, conversation, decides, called);
        } else if (decides && earlier == State.CONNECTED) {
            conversation.write(ByteBuffer.wrap(new byte[] {SPARE}));
        }
    }

    private void use(Meeting meeting, SetupSocket conversation, boolean decides, boolean called) {
        int peer = meeting.peer();
        carrying.add(conversation);
        try {
            if (decides) {
                conversation.write(ByteBuffer.wrap(new byte[] {KEEP}));
            }
            if (meeting.round() > 0) {
                handler.reconnected(peer, meeting.round(), conversation);
                return;
            }
            if (called) {
                conversation.send(Endpoints.encode(listener.endpoints()));
            } else {
                addresses.put(peer, conversation.receive(MOST_ADDRESS_BYTES));
            }
            if (bootstrap.hostOf(peer) != bootstrap.hostOf(bootstrap.rank())) {
                watchHost(peer, conversation, called);
            }
            handler.connected(peer, conversation);
        } catch (IOException | RuntimeException e) {
            fail(peer, e);
        } finally {
            if (!conversation.isTaken()) {
                carrying.remove(conversation);
            }
        }
    }

    /** Each end names its host, and says if it wants a watch on the other's. If either does, the caller calls again. */
    private void watchHost(int peer, SetupSocket link, boolean called) throws IOException {
        int host = bootstrap.hostOf(peer);
        boolean wanted = keepAlive.isOn() && watchedHosts.add(host);
        String theirs =
                new String(link.exchange(((wanted ? WATCH : NO_WATCH) + HostName.read()).getBytes(UTF_8)), UTF_8);
        hostNames.put(host, theirs.substring(1));
        if (called && (wanted || theirs.charAt(0) == WATCH)) {
            InetSocketAddress endpoint = (InetSocketAddress) link.socket().getRemoteAddress();
            try (SetupSocket idle = dialer.dial(peer, List.of(endpoint))) {
                watch.add(peer, idle);
            }
        }
    }

    /** A cable that is cut takes the watch with it. If no link is a socket on that cable, it is enough that the host answers on another. */
    private void watchBroke(KeepAliveMonitor.Watched watched, IOException cause) {
        int peer = watched.peer();
        if (carrying.stream().anyMatch(socket -> socket.remoteAddress().equals(watched.address()))) {
            hostLost(peer, cause);
            return;
        }
        calling.run(() -> {
            try {
                List<InetSocketAddress> others = lookUp(peer).stream()
                        .filter(endpoint -> !endpoint.getAddress().equals(watched.address()))
                        .toList();
                try (SetupSocket idle = dialer.dial(peer, WATCH_AGAIN, others)) {
                    watch.add(peer, idle);
                }
            } catch (IOException | RuntimeException _) {
                hostLost(peer, cause);
            }
        });
    }

    /** Only a reset, which Java tells by its class, could come from the end of the rank alone. */
    private void hostLost(int peer, IOException cause) {
        tell(
                peer,
                new LinkFailure(
                        cause instanceof SocketException,
                        "its host " + hostNames.get(bootstrap.hostOf(peer)) + " has stopped answering ("
                                + cause.getMessage() + "). If the host is up and the network was only out for over "
                                + keepAlive.seconds() + " s, raise " + KeepAlive.TIMEOUT.name() + "."));
    }

    private void tell(int peer, LinkFailure failure) {
        if (told.add(peer)) {
            handler.failed(peer, failure);
        }
    }

    private void failUnlessSettled(Meeting meeting, Throwable cause) {
        if (states.putIfAbsent(meeting, State.FAILED) == null) {
            fail(meeting.peer(), cause);
        }
    }

    /** A lack of descriptors ends the job at once: this rank may not poll for long, and its peer would blame the network. */
    private void fail(int peer, Throwable cause) {
        if (!closed && Descriptors.caused(cause)) {
            guard.uncaughtException(Thread.currentThread(), cause);
        } else {
            tell(peer, failure(cause));
        }
    }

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
        watch.close();
        calling.close();
        answering.close();
        callingAgain.close();
        answeringAgain.close();
    }
}
