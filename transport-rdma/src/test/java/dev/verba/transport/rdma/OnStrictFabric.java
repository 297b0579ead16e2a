package dev.verba.transport.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.strict.Fabric;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** For tests over the strict double. Each also checks that no card saw a mistake, and that closing leaves nothing. */
@Timeout(60)
abstract class OnStrictFabric {
    /** The shortest wait for a path, for tests in which there is none. */
    static final Map<String, String> IMPATIENT = Map.of("btl_rdma_timeout", "8");

    final Fabric fabric = new Fabric();
    private final List<Node> nodes = new ArrayList<>();

    Node open(Profile profile) throws TransportUnavailableException {
        return open(fabric.addHost(profile), Map.of());
    }

    Node open(Host host, Map<String, String> params) throws TransportUnavailableException {
        return open(host, params, 2);
    }

    Node open(Host host, Map<String, String> params, int jobSize) throws TransportUnavailableException {
        return open(host, params, new ThreadJob(Math.max(jobSize, nodes.size() + 1)));
    }

    Node open(Host host, Map<String, String> params, ThreadJob job) throws TransportUnavailableException {
        nodes.add(new Node(nodes.size(), job, host, params));
        return nodes.getLast();
    }

    /** {@return a rank that promises its links more buffers than it can pin, so that their sends have to be tried again} */
    Node openShortOfBuffers() throws TransportUnavailableException {
        fabric.tolerateRetries();
        Host host = fabric.addHost(Profile.ROCE);
        host.lockedMemoryLimit = 1 << 20; // 8 buffers
        return open(host, Map.of(), 16);
    }

    @AfterEach
    void nothingWentWrongAndNothingIsLeft() {
        nodes.forEach(node -> node.transport.close());
        for (Node node : nodes) {
            assertEquals(List.of(), node.host.opened(Object.class));
        }
        assertEquals(List.of(), fabric.takeMistakes());
    }

    static void connect(Node one, Node other) throws Exception {
        assertEquals(List.of(), negotiate(one, other));
    }

    /** {@return why the ends gave up, if they did, having checked that they agree and that all was read} */
    static List<String> negotiate(Node one, Node other) throws Exception {
        BlockingQueue<byte[]> there = new LinkedBlockingQueue<>();
        BlockingQueue<byte[]> back = new LinkedBlockingQueue<>();
        Future<String> first = start(one, other, new Talk(there, back));
        Future<String> second = start(other, one, new Talk(back, there));
        List<String> reasons =
                Stream.of(first.get(), second.get()).filter(Objects::nonNull).toList();
        assertEquals(first.get(), second.get());
        assertTrue(there.isEmpty() && back.isEmpty(), "a message was left unread");
        return reasons;
    }

    static Future<String> start(Node node, Node peer, Negotiation talk) {
        FutureTask<String> task = new FutureTask<>(() -> {
            try {
                node.links.put(peer.rank, node.transport.negotiate(peer.rank, talk));
                return null;
            } catch (TransportUnavailableException e) {
                assertFalse(e.isAbsent());
                return e.getMessage();
            }
        });
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    record Talk(BlockingQueue<byte[]> out, BlockingQueue<byte[]> in) implements Negotiation {
        @Override
        public byte[] exchange(byte[] message) throws IOException {
            assertTrue(message.length <= MAX_MESSAGE_BYTES);
            out.add(message);
            try {
                return in.take();
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
        }

        @Override
        public SocketChannel takeSocket() {
            throw new AssertionError("RDMA has no use for the socket");
        }
    }

    /** Polls until none of these has anything to do. The double works as it is called, so nothing comes later. */
    static void settle(Node... polled) {
        while (Stream.of(polled).mapToInt(Node::poll).sum() > 0) {
            Thread.onSpinWait();
        }
    }

    static void send(Node from, Node to, int bytes) {
        if (!from.trySend(to, bytes)) {
            settle(from, to);
            assertTrue(from.trySend(to, bytes), "polling made no room");
        }
    }

    static void exchangeFrames(Node one, Node other) {
        for (int bytes : new int[] {1, 5000, one.link(other).limits().maxFrameBytes()}) {
            send(one, other, bytes);
            send(other, one, bytes);
        }
        settle(one, other);
        assertEquals(one.sent(other), other.received(one));
        assertEquals(other.sent(one), one.received(other));
    }

    static void assertMentions(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "no \"" + part + "\" in: " + text);
        }
        assertEquals(1, text.lines().count(), text);
    }
}
