package dev.verba.engine.transport.select;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.HostTransport;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;

/** A transport of all ranks that carries nothing, fails where it is told to, and counts what it is asked. */
public final class FakeProvider implements TransportProvider {
    private static final Map<String, List<String>> ALIASES =
            Map.of("shm", List.of("vader", "sm"), "rdma", List.of("openib"));

    final AtomicInteger probes = new AtomicInteger();
    final AtomicInteger opens = new AtomicInteger();
    final AtomicInteger negotiations = new AtomicInteger();
    final AtomicInteger polls = new AtomicInteger();
    final AtomicInteger closes = new AtomicInteger();

    TransportUnavailableException probeFailure;
    IntFunction<TransportUnavailableException> openFailureOfRank = _ -> null;
    BiPredicate<Integer, Integer> reaches = (_, _) -> true;

    private final String name;

    public FakeProvider(String name) {
        this.name = name;
    }

    void failEverywhere(TransportUnavailableException failure) {
        probeFailure = failure;
        openFailureOfRank = _ -> failure;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<String> aliases() {
        return ALIASES.getOrDefault(name, List.of());
    }

    @Override
    public int priority() {
        return List.of("tcp", "pigeon", "rdma", "shm").indexOf(name);
    }

    @Override
    public boolean isHostLocal() {
        return name.equals("shm");
    }

    @Override
    public boolean pollsBySystemCall() {
        return name.equals("tcp");
    }

    @Override
    public List<String> probe(Params params) throws TransportUnavailableException {
        probes.incrementAndGet();
        if (probeFailure != null) {
            throw probeFailure;
        }
        return List.of(name + "0");
    }

    @Override
    public Transport open(TransportContext context) throws TransportUnavailableException {
        TransportUnavailableException failure =
                openFailureOfRank.apply(context.bootstrap().rank());
        if (failure != null) {
            throw failure;
        }
        opens.incrementAndGet();
        return new End(context.bootstrap().rank());
    }

    private static int rankAt(byte[] address) {
        return ByteBuffer.wrap(address).getInt();
    }

    private record FakeLink(String transportName) implements Link {
        @Override
        public LinkLimits limits() {
            return new LinkLimits(1, 1, 1);
        }

        @Override
        public long claim(int bytes) {
            return FULL;
        }

        @Override
        public void commit() {}
    }

    private final class End implements HostTransport, SocketTransport {
        private final int rank;

        End(int rank) {
            this.rank = rank;
        }

        @Override
        public byte[] address() {
            return ByteBuffer.allocate(Integer.BYTES).putInt(rank).array();
        }

        @Override
        public void attach(int peer, byte[] address) throws TransportUnavailableException {
            if (!reaches.test(rank, rankAt(address))) {
                throw TransportUnavailableException.broken("cannot map the file of rank " + peer);
            }
        }

        @Override
        public Link link(int peer) throws TransportUnavailableException {
            if (!reaches.test(peer, rank) || !reaches.test(rank, peer)) {
                throw TransportUnavailableException.broken("no path to 10.0.0." + peer);
            }
            return new FakeLink(name);
        }

        @Override
        public void finishAttaching() {}

        @Override
        public Link negotiate(int peer, Negotiation negotiation) throws TransportUnavailableException, IOException {
            negotiations.incrementAndGet();
            if (rankAt(negotiation.exchange(address())) != peer) {
                throw new IllegalStateException("talking to the wrong rank");
            }
            return link(peer);
        }

        @Override
        public int poll(FrameSink sink) {
            polls.incrementAndGet();
            return 0;
        }

        @Override
        public void close() {
            closes.incrementAndGet();
        }
    }
}
