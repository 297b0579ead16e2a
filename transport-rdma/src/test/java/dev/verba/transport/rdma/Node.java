package dev.verba.transport.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.StrictQueuePair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One rank's transport on a make-believe host. A frame holds its number, which is checked on arrival. */
final class Node implements FrameSink {
    final int rank;
    final Host host;
    final SocketTransport transport;
    final List<String> notices = new ArrayList<>();
    final Map<Integer, Link> links = new ConcurrentHashMap<>();
    final Map<Integer, LinkFailure> failures = new HashMap<>();
    Runnable onArrival = () -> {};

    private final Diagnostics diagnostics;
    private final Map<Integer, Integer> sent = new HashMap<>();
    private final Map<Integer, Integer> received = new HashMap<>();

    Node(int rank, ThreadJob job, Host host, Map<String, String> params) throws TransportUnavailableException {
        this.rank = rank;
        this.host = host;
        diagnostics = new Diagnostics(rank, notices::add);
        transport =
                new RdmaProvider(host).open(new TransportContext(job.bootstrap(rank), Params.of(params), diagnostics));
    }

    long counter(String name) {
        return diagnostics.counter(name).value();
    }

    Link link(Node peer) {
        return links.get(peer.rank);
    }

    StrictQueuePair queuePair() {
        return host.opened(StrictQueuePair.class).getLast();
    }

    int sent(Node peer) {
        return sent.getOrDefault(peer.rank, 0);
    }

    int received(Node peer) {
        return received.getOrDefault(peer.rank, 0);
    }

    boolean trySend(Node peer, int bytes) {
        long address = link(peer).claim(bytes);
        if (address == Link.FULL) {
            return false;
        }
        NativeMemory.ALL.asSlice(address, bytes).fill((byte) (bytes + sent.merge(peer.rank, 1, Integer::sum)));
        link(peer).commit();
        return true;
    }

    /** Sends until the link stays full although this end polls. */
    void fill(Node peer, int bytes) {
        do {
            while (trySend(peer, bytes)) {
                assertTrue(sent(peer) < 100_000, "the link buffers without bound");
            }
        } while (poll() > 0);
    }

    int poll() {
        return transport.poll(this);
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        byte expected = (byte) (bytes + received.merge(peer, 1, Integer::sum));
        assertEquals(expected, NativeMemory.getByte(address));
        assertEquals(expected, NativeMemory.getByte(address + bytes - 1));
        onArrival.run();
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        assertNull(failures.put(peer, failure), "an earlier failure of the same link");
    }
}
