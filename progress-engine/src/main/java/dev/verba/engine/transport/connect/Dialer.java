package dev.verba.engine.transport.connect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Calls a peer at each of its addresses in turn, the likeliest first, until the peer itself answers. */
final class Dialer {
    /** The peer's kernel answers a connect, so this need not allow for a slow peer. */
    private static final Duration CONNECT_TIME = Duration.ofSeconds(30);

    private static final int CALLS_PER_ADDRESS = 4;

    private final Handshake handshake;
    private final List<Subnet> ownSubnets;

    Dialer(Handshake handshake, List<Subnet> ownSubnets) {
        this.handshake = handshake;
        this.ownSubnets = ownSubnets;
    }

    /** {@return an authenticated conversation} The exception says what happened at each address. */
    Conversation dial(int peer, List<InetSocketAddress> endpoints) throws IOException {
        List<String> failures = new ArrayList<>();
        for (InetSocketAddress endpoint : likeliestFirst(endpoints)) {
            try {
                return dial(peer, endpoint);
            } catch (IOException e) {
                failures.add(endpoint.getHostString() + " port " + endpoint.getPort() + ": " + e.getMessage());
            }
        }
        throw new IOException("cannot connect to " + String.join("; ", failures));
    }

    List<InetSocketAddress> likeliestFirst(List<InetSocketAddress> endpoints) {
        return endpoints.stream()
                .sorted(Comparator.comparingInt(endpoint -> doubt(endpoint.getAddress())))
                .toList();
    }

    /** An address that this host has too is, on another host, a private bridge such as Docker's. */
    private int doubt(InetAddress address) {
        if (ownSubnets.stream().anyMatch(own -> own.address().equals(address))) {
            return 2;
        }
        return ownSubnets.stream().anyMatch(own -> own.contains(address)) ? 0 : 1;
    }

    private Conversation dial(int peer, InetSocketAddress endpoint) throws IOException {
        for (int call = 1; ; call++) {
            SocketChannel socket = SocketChannel.open();
            Conversation conversation = new Conversation(socket);
            boolean connected = false;
            try {
                socket.socket().connect(endpoint, (int) CONNECT_TIME.toMillis());
                connected = true;
                conversation.begin();
                handshake.call(peer, conversation);
                return conversation;
            } catch (IOException e) {
                conversation.close();
                // A crowded listener hangs up on callers who are slow to answer.
                boolean hungUp = connected && !(e instanceof ProtocolException || e instanceof SocketTimeoutException);
                if (!hungUp || call == CALLS_PER_ADDRESS) {
                    throw e;
                }
            }
        }
    }
}
