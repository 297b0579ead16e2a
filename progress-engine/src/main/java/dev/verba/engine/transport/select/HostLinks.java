package dev.verba.engine.transport.select;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.transport.HostTransport;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the shared-memory links at start-up, and remembers why any peer has none. */
final class HostLinks {
    private static final String ADDRESS_KEY = "shm";
    private static final String VERDICT_KEY = "noshm";
    private static final Verdict ELSEWHERE = new Verdict(Verdict.Kind.ABSENT, "the ranks are on different hosts");

    private final TransportContext context;
    private final Bootstrap bootstrap;
    private final Map<Integer, Link> links = new TreeMap<>();
    private final Map<Integer, Rejection> rejections = new HashMap<>();
    private Verdict own;
    private @Nullable HostTransport transport;

    HostLinks(TransportContext context, Btl btl) {
        this.context = context;
        this.bootstrap = context.bootstrap();
        this.own = Verdict.of(btl, Btl.SHM);
    }

    /** Fences equally often whatever this rank allows or finds, since other ranks may differ. */
    void connect(Transports transports) {
        int[] hostRanks = bootstrap.hostRanks();
        if (!bootstrap.removesFiles()) {
            // No file is made until every rank is past its checks: one that fails them gets the others killed.
            bootstrap.fence();
        }
        if (hostRanks.length > 1) {
            publish(transports);
        }
        bootstrap.fence();
        // One helper thread serves all the mappings, each of which would otherwise start its own.
        Uninterruptibly.run(() -> {
            for (int peer : hostRanks) {
                if (peer != bootstrap.rank()) {
                    attach(peer);
                }
            }
        });
        bootstrap.fence();
        if (transport != null) {
            for (int peer : hostRanks) {
                if (peer != bootstrap.rank() && !rejections.containsKey(peer)) {
                    link(transport, peer);
                }
            }
            transport.finishAttaching();
        }
        if (links.isEmpty()) {
            close();
        }
    }

    private void publish(Transports transports) {
        if (own.isFit()) {
            try {
                transport = (HostTransport) transports.provider(Btl.SHM).open(context);
                bootstrap.put(ADDRESS_KEY, transport.address());
                return;
            } catch (TransportUnavailableException e) {
                own = Verdict.of(e);
            }
        }
        bootstrap.put(VERDICT_KEY, own.encode());
    }

    private void attach(int peer) {
        if (own.kind() == Verdict.Kind.EXCLUDED) {
            rejections.put(peer, new Rejection(Btl.SHM, peer, own));
            return;
        }
        byte[] address = bootstrap.get(peer, ADDRESS_KEY);
        if (transport == null || address == null) {
            byte[] verdict = address == null ? bootstrap.get(peer, VERDICT_KEY) : Verdict.FIT.encode();
            rejections.put(
                    peer, new Rejection(Btl.SHM, peer, own, verdict == null ? ELSEWHERE : Verdict.decode(verdict)));
            return;
        }
        try {
            transport.attach(peer, address);
        } catch (TransportUnavailableException e) {
            rejections.put(peer, new Rejection(Btl.SHM, peer, Verdict.of(e)));
        }
    }

    private void link(HostTransport attached, int peer) {
        try {
            links.put(peer, attached.link(peer));
        } catch (TransportUnavailableException e) {
            rejections.put(peer, new Rejection(Btl.SHM, peer, Verdict.FIT, Verdict.of(e)));
        }
    }

    /** {@return the transport, if it carries any link} */
    @Nullable
    HostTransport transport() {
        return transport;
    }

    Map<Integer, Link> links() {
        return links;
    }

    /** {@return why a peer has no link here} Safe for threads started after {@link #connect}. */
    Rejection rejection(int peer) {
        return rejections.getOrDefault(peer, new Rejection(Btl.SHM, peer, ELSEWHERE));
    }

    void close() {
        if (transport != null) {
            transport.close();
            transport = null;
        }
    }
}
