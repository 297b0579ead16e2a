package dev.verba.engine.transport.connect;

import dev.verba.engine.os.Descriptors;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Calls a peer at its addresses, the likeliest first, until the peer itself answers. Safe for any thread. */
final class Dialer {
    private static final int CALLS_PER_ADDRESS = 4;

    private final Handshake handshake;
    private final List<Subnet> ownSubnets;

    /** Where peers have answered. Other ranks of their hosts are called there first. */
    private final Set<InetAddress> answered = ConcurrentHashMap.newKeySet();

    Dialer(Handshake handshake, List<Subnet> ownSubnets) {
        this.handshake = handshake;
        this.ownSubnets = ownSubnets;
    }

    /** {@return an authenticated conversation} The exception says what happened at each address. */
    SetupSocket dial(int peer, List<InetSocketAddress> endpoints) throws IOException {
        return dial(peer, 0, endpoints);
    }

    SetupSocket dial(int peer, int round, List<InetSocketAddress> endpoints) throws IOException {
        Map<InetSocketAddress, Integer> hangUps = new HashMap<>();
        try (ParallelConnect race = new ParallelConnect(likeliestFirst(endpoints))) {
            while (true) {
                ParallelConnect.Call call = race.next();
                SetupSocket conversation = new SetupSocket(call.socket);
                try {
                    conversation.begin();
                    handshake.call(peer, round, call.challenge.array(), conversation);
                    answered.add(call.endpoint.getAddress());
                    return conversation;
                } catch (RuntimeException | LinkageError | InternalError e) {
                    try (conversation) {
                        Descriptors.throwIfExhausted(e);
                    }
                    throw e;
                } catch (IOException e) {
                    conversation.close();
                    // A crowded listener hangs up on callers who are slow to answer.
                    boolean hungUp = !(e instanceof ProtocolException || e instanceof SocketTimeoutException);
                    if (hungUp && hangUps.merge(call.endpoint, 1, Integer::sum) < CALLS_PER_ADDRESS) {
                        race.retry(call.endpoint);
                    } else {
                        race.giveUp(call.endpoint, e);
                    }
                }
            }
        }
    }

    List<InetSocketAddress> likeliestFirst(List<InetSocketAddress> endpoints) {
        Map<InetSocketAddress, Integer> doubts = new HashMap<>(); // Taken once, as other threads change them.
        endpoints.forEach(endpoint -> doubts.put(endpoint, doubt(endpoint.getAddress())));
        return endpoints.stream().sorted(Comparator.comparing(doubts::get)).toList();
    }

    /** An address that this host has too is, on another host, a private bridge such as Docker's. */
    private int doubt(InetAddress address) {
        if (ownSubnets.stream().anyMatch(own -> own.address().equals(address))) {
            return 3;
        }
        if (answered.contains(address)) {
            return 0;
        }
        return ownSubnets.stream().anyMatch(own -> own.contains(address)) ? 1 : 2;
    }
}
