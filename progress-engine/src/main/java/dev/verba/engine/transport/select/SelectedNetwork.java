package dev.verba.engine.transport.select;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.connect.Connector;
import dev.verba.engine.transport.connect.Interfaces;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rank's links, each on the best transport that both ends allow and that works: self, shm, rdma, then tcp. */
public final class SelectedNetwork implements Network {
    private final TransportContext context;
    private final Transports transports;
    private final int rank;
    private final Btl btl;
    private final Interfaces interfaces;
    private final ChoiceLog log;
    private final HostLinks hostLinks;
    private final @Nullable Link[] links;
    private @Nullable Transport shm;
    private @Nullable SelfLink self;
    private @Nullable SocketLinks sockets;

    private SelectedNetwork(TransportContext context, Transports transports) {
        this.context = context;
        this.transports = transports;
        this.rank = context.bootstrap().rank();
        this.btl = context.params().get(Btl.PARAM);
        this.interfaces = new Interfaces(context.params());
        this.log = new ChoiceLog(context);
        this.hostLinks = new HostLinks(context, btl);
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

    /** Like {@link #open(TransportContext)}, with providers named shm, rdma or tcp. */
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
        boolean needsSockets = !btl.allows(Btl.SHM) && btl.allowed().size() > 1;
        if (needsSockets) {
            requireSocketTransport("has no usable transport", new Rejection(Btl.SHM, rank, Verdict.of(btl, Btl.SHM)));
        }
        if (bootstrap.size() == 1) {
            return;
        }
        hostLinks.connect(transports);
        shm = hostLinks.transport();
        for (Map.Entry<Integer, Link> each : hostLinks.links().entrySet()) {
            links[each.getKey()] = each.getValue();
            log.chose(each.getKey(), Btl.SHM, List.of());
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
    private void requireSocketTransport(String trouble, Rejection notShm) {
        List<Rejection> rejections = new ArrayList<>();
        for (String name : Btl.OVER_SOCKET.reversed()) {
            Verdict verdict = Verdict.of(btl, name);
            if (verdict.isFit()) {
                try {
                    transports.provider(name).probe(context.params());
                    return;
                } catch (TransportUnavailableException e) {
                    verdict = Verdict.of(e);
                }
            }
            rejections.addFirst(new Rejection(name, rank, verdict));
        }
        rejections.addFirst(notShm);
        throw new NoTransportException("Rank " + rank + " " + trouble + ":" + Rejection.list(rejections) + "\n"
                + Rejection.remedy(rejections));
    }

    private void listen() {
        LinkChooser chooser = new LinkChooser(context, transports, btl, hostLinks, log);
        try {
            Connector connector = Connector.listen(context.bootstrap(), interfaces, chooser);
            sockets = new SocketLinks(connector, chooser, links, shm != null);
        } catch (TransportUnavailableException e) {
            throw new NoTransportException("Rank " + rank
                    + " needs a socket to set up rdma or tcp links, but has none: " + e.getMessage() + ".");
        }
    }

    /** {@return what makes links to the peers beyond this job's ranks, given a socket to each} */
    public Connector.Handler foreignLinkMaker() {
        if (sockets == null) {
            sockets = new SocketLinks(
                    null, new LinkChooser(context, transports, btl, hostLinks, log), links, shm != null);
        }
        return sockets.chooser();
    }

    /** Frees the link to a rank of another job that has gone for good. */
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
                log.chose(peer, Btl.SELF, List.of());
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
        int work = shm == null ? 0 : shm.poll(sink);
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
        shm = null;
        if (sockets != null) {
            sockets.close();
            sockets = null;
        }
        hostLinks.close();
    }
}
