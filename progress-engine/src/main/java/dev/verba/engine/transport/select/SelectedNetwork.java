package dev.verba.engine.transport.select;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.HostTransport;
import dev.verba.engine.transport.LifeSigns;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkMaker;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.connect.Connector;
import dev.verba.engine.transport.connect.Interfaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rank's links, each on the best transport that both ends allow and that works. */
public final class SelectedNetwork implements Network {
    private final TransportContext context;
    private final Transports transports;
    private final int rank;
    private final Btl btl;
    private final Interfaces interfaces;
    private final ChoiceLog log;
    private final HostLinks hostLinks;
    private final @Nullable Link[] links;
    private @Nullable HostTransport local;
    private @Nullable SelfLink self;
    private @Nullable SocketLinks sockets;

    private SelectedNetwork(TransportContext context, Transports transports) {
        this.context = context;
        this.transports = transports;
        this.rank = context.bootstrap().rank();
        this.btl = context.params().get(transports.btl());
        this.interfaces = new Interfaces(context.params());
        this.log = new ChoiceLog(context, transports);
        this.hostLinks = new HostLinks(context, transports.hostLocal(btl), btl);
        this.links = new Link[context.bootstrap().size()];
    }

    /**
     * Opens the network with the transports on the class path. Every rank of the job calls it, since it fences. If it
     * throws, the others may be waiting in a fence: abort the job.
     *
     * @throws NoTransportException if it is already plain that the job cannot work
     * @throws dev.verba.engine.params.ParamException if a parameter has a value that is not allowed
     */
    public static SelectedNetwork open(TransportContext context) {
        return open(context, Transports.installed());
    }

    /** Like {@link #open(TransportContext)}, with these providers. */
    public static SelectedNetwork open(TransportContext context, Iterable<? extends TransportProvider> providers) {
        SelectedNetwork network = new SelectedNetwork(context, new Transports(providers));
        try {
            network.start();
            return network;
        } catch (RuntimeException | Error e) {
            network.close();
            throw e;
        }
    }

    private void start() {
        Bootstrap bootstrap = context.bootstrap();
        boolean needsSockets = !hostLinks.isAllowed() && btl.allowed().size() > 1;
        if (needsSockets) {
            requireSocketTransport("has no usable transport", hostLinks.rejection(rank));
        }
        if (bootstrap.size() == 1) {
            return;
        }
        hostLinks.connect();
        local = hostLinks.transport();
        for (Map.Entry<Integer, Link> each : hostLinks.links().entrySet()) {
            links[each.getKey()] = each.getValue();
            log.chose(each.getKey(), hostLinks.name(), "", List.of());
        }
        for (int peer = 0; peer < links.length && sockets == null; peer++) {
            if (peer != rank && links[peer] == null) {
                if (!needsSockets) {
                    requireSocketTransport("cannot reach rank " + peer, hostLinks.rejection(peer));
                }
                listen();
            }
        }
        bootstrap.fence();
    }

    /** Probes the worst first: it is the cheapest to probe and the likeliest to work. */
    private void requireSocketTransport(String trouble, List<Rejection> hostLocal) {
        List<Rejection> rejections = new ArrayList<>();
        for (TransportProvider provider : transports.bestFirst().reversed()) {
            if (provider.isHostLocal()) {
                continue;
            }
            String name = provider.name();
            Verdict verdict = Verdict.of(btl, name);
            if (verdict.isFit()) {
                try {
                    provider.probe(context.params());
                    return;
                } catch (TransportUnavailableException e) {
                    verdict = Verdict.of(e);
                }
            }
            rejections.addFirst(new Rejection(name, rank, verdict));
        }
        rejections.addAll(0, hostLocal);
        throw new NoTransportException("Rank " + rank + " " + trouble + ":" + Rejection.list(rejections) + "\n"
                + Rejection.remedy(rejections));
    }

    private void listen() {
        LinkChooser chooser = new LinkChooser(context, transports, btl, hostLinks, log);
        try {
            Connector connector = Connector.listen(context.bootstrap(), interfaces, chooser);
            sockets = new SocketLinks(connector, chooser, links, local != null, context.diagnostics());
        } catch (TransportUnavailableException e) {
            throw new NoTransportException(
                    "Rank " + rank + " needs a socket to set up its links, but has none: " + e.getMessage() + ".");
        }
    }

    @Override
    public LinkMaker foreignLinkMaker() {
        if (sockets == null) {
            sockets = new SocketLinks(
                    null,
                    new LinkChooser(context, transports, btl, hostLinks, log),
                    links,
                    local != null,
                    context.diagnostics());
        }
        return sockets.chooser();
    }

    @Override
    public @Nullable LifeSigns lifeSigns() {
        return local == null ? null : local.lifeSigns();
    }

    @Override
    public void release(int peer) {
        if (sockets != null) {
            sockets.release(peer);
        }
    }

    @Override
    public @Nullable Link link(int peer) {
        if (peer >= links.length) {
            return sockets == null ? null : sockets.foreignLink(peer);
        }
        if (links[peer] == null) {
            if (peer == rank) {
                self = new SelfLink(rank);
                links[peer] = self;
                log.chose(peer, Btl.SELF, "", List.of());
            } else if (sockets != null) {
                sockets.request(peer);
            }
        }
        return links[peer];
    }

    @Override
    public void lookUpAhead(int peer) {
        if (sockets != null && peer != rank && links[peer] == null) {
            sockets.lookUpAhead(peer);
        }
    }

    @Override
    public boolean needsLauncher() {
        return sockets != null && sockets.needsLauncher();
    }

    @Override
    public int poll(FrameSink sink) {
        int work = local == null ? 0 : local.poll(sink);
        if (self != null) {
            work += self.poll(sink);
        }
        if (sockets != null) {
            work += sockets.poll(sink);
        }
        return work;
    }

    @Override
    public void close() {
        local = null;
        if (sockets != null) {
            sockets.close();
            sockets = null;
        }
        hostLinks.close();
    }
}
