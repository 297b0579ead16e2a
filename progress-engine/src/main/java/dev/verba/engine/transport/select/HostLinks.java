package dev.verba.engine.transport.select;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.transport.HostTransport;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the links of the host-local transport at start-up, and remembers why any peer has none. */
final class HostLinks {
    /** A rank publishes its address under the transport's name, or else its verdict under this and the name. */
    private static final String VERDICT_PREFIX = "no";

    private static final Verdict ELSEWHERE = new Verdict(Verdict.Kind.ABSENT, "the ranks are on different hosts");

    private final TransportContext context;
    private final Bootstrap bootstrap;
    private final Map<Integer, Link> links = new TreeMap<>();
    private final Map<Integer, Rejection> rejections = new HashMap<>();
    private final @Nullable TransportProvider provider;
    private final String name;
    private Verdict own;
    private @Nullable HostTransport transport;

    HostLinks(TransportContext context, @Nullable TransportProvider provider, Btl btl) {
        this.context = context;
        this.bootstrap = context.bootstrap();
        this.provider = provider;
        this.name = provider == null ? "" : provider.name();
        this.own = Verdict.of(btl, name);
    }

    /** Fences equally often whatever this rank allows or finds, since other ranks may differ. */
    void connect() {
        int[] hostRanks = bootstrap.hostRanks();
        if (!bootstrap.removesFiles()) {
            // No file is made until every rank is past its checks: one that fails them gets the others killed.
            bootstrap.fence();
        }
        if (provider != null && hostRanks.length > 1) {
            publish(provider);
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

    private void publish(TransportProvider chosen) {
        if (own.isFit()) {
            try {
                transport = (HostTransport) chosen.open(context);
                bootstrap.put(name, transport.address());
                return;
            } catch (TransportUnavailableException e) {
                own = Verdict.of(e);
            }
        }
        bootstrap.put(VERDICT_PREFIX + name, own.encode());
    }

    private void attach(int peer) {
        if (own.kind() == Verdict.Kind.EXCLUDED) {
            rejections.put(peer, new Rejection(name, peer, own));
            return;
        }
        byte[] address = bootstrap.get(peer, name);
        if (transport == null || address == null) {
            byte[] verdict = address == null ? bootstrap.get(peer, VERDICT_PREFIX + name) : Verdict.FIT.encode();
            rejections.put(peer, new Rejection(name, peer, own, verdict == null ? ELSEWHERE : Verdict.decode(verdict)));
            return;
        }
        try {
            transport.attach(peer, address);
        } catch (TransportUnavailableException e) {
            rejections.put(peer, new Rejection(name, peer, Verdict.of(e)));
        }
    }

    private void link(HostTransport attached, int peer) {
        try {
            links.put(peer, attached.link(peer));
        } catch (TransportUnavailableException e) {
            rejections.put(peer, new Rejection(name, peer, Verdict.FIT, Verdict.of(e)));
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

    String name() {
        return name;
    }

    boolean isAllowed() {
        return own.kind() != Verdict.Kind.EXCLUDED;
    }

    /**
     * {@return why a peer has no link here, or nothing if there is no such transport} Safe for threads started after
     * {@link #connect}.
     */
    List<Rejection> rejection(int peer) {
        Verdict otherwise = peer == bootstrap.rank() ? own : ELSEWHERE;
        return provider == null
                ? List.of()
                : List.of(rejections.getOrDefault(peer, new Rejection(name, peer, otherwise)));
    }

    void close() {
        if (transport != null) {
            transport.close();
            transport = null;
        }
    }
}
