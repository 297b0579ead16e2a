package dev.verba.transport.tcp;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.Transport;
import io.netty.util.internal.PlatformDependent;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One rank's TCP links, each on the socket over which it was negotiated. */
final class TcpTransport implements SocketTransport {
    /** Up to this many sockets, reading each is quicker than asking the selector and then reading. */
    static final int MAX_LINKS_WITHOUT_SELECTOR = 2;

    private static final int POLLS_PER_TRIM = 256;

    /** Relocating Netty renames it here too. */
    private static final String NETTYS_EVENTS = "io.netty.jfr.enabled";

    static {
        // Left to itself, Netty would start and use whichever logging library the program has.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        // It would also leave a listener with the flight recorder, which keeps the library's class loader for good.
        System.setProperty(NETTYS_EVENTS, "false");
        var _ = PlatformDependent.isJfrEnabled();
        System.clearProperty(NETTYS_EVENTS);
    }

    private final LinkLimits limits;
    private final boolean avoidsBbr;
    private final NettyLocals locals;
    private final TcpCounters counters;
    private final PolledEventLoop loop = new PolledEventLoop();
    private final BufferPool pool;
    private final CaughtError caught = new CaughtError();
    private final ActiveLinks active = new ActiveLinks();
    private final Queue<TcpLink> negotiated = new ConcurrentLinkedQueue<>();
    private final List<TcpLink> links = new ArrayList<>();

    private TcpTransport(LinkLimits limits, boolean avoidsBbr, NettyLocals locals, Diagnostics diagnostics) {
        this.limits = limits;
        this.locals = locals;
        this.avoidsBbr = avoidsBbr;
        this.counters = new TcpCounters(diagnostics);
        this.pool = new BufferPool(diagnostics);
    }

    /** Returns the interface, so that verifying the caller does not load this class. */
    static Transport open(LinkLimits limits, boolean avoidsBbr, NettyLocals locals, Diagnostics diagnostics) {
        return new TcpTransport(limits, avoidsBbr, locals, diagnostics);
    }

    /** The conversation so far has proved the socket both ways. */
    @Override
    public Link negotiate(int peer, Negotiation negotiation) {
        SocketChannel socket = negotiation.takeSocket();
        if (avoidsBbr) {
            Congestion.avoidPacing(socket);
        }
        TcpLink link = new TcpLink(peer, socket, limits, pool, active, caught, locals, counters);
        negotiated.add(link);
        return link;
    }

    @Override
    public int poll(FrameSink sink) {
        int work = 0;
        for (TcpLink link = negotiated.poll(); link != null; link = negotiated.poll()) {
            links.add(link);
            link.register(loop);
            counters.links.increment();
            work++;
        }
        active.checkSources();
        boolean few = links.size() <= MAX_LINKS_WITHOUT_SELECTOR;
        if (few) {
            for (int i = 0; i < links.size(); i++) {
                links.get(i).readNow();
            }
        } else {
            loop.runReadyChannels();
        }
        loop.runTasks();
        caught.rethrow();
        work += active.attend(sink, few);
        caught.rethrow();
        if (active.turns() % POLLS_PER_TRIM == 0) {
            pool.trim(System.nanoTime());
        }
        locals.forget();
        return work;
    }

    @Override
    public void release(Link link) {
        if (link instanceof TcpLink ended && (links.remove(ended) || negotiated.remove(ended))) {
            ended.release();
        }
    }

    @Override
    public void close() {
        negotiated.forEach(TcpLink::close);
        links.forEach(TcpLink::close);
        loop.close();
        pool.close();
        locals.forget();
    }
}
