package dev.verba.transport.rdma;

import dev.verba.engine.params.Param;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.Verbs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A rank's RDMA links, on all of its cards. */
final class RdmaTransport implements SocketTransport {
    // Looking for events is a system call, so it is done seldom; and even the clock is not read on every poll.
    private static final int POLLS_PER_CLOCK_READING = 64;
    private static final long CHORE_INTERVAL_NANOS = 20_000_000;

    private final Cards cards;
    private final CardPoller[] pollers;
    private final List<Lane> released = new ArrayList<>();
    private int polls;
    private long lastChoresNanos = System.nanoTime();

    static SocketTransport open(Verbs verbs, TransportContext context) throws TransportUnavailableException {
        // A bad value is refused now, and not by the thread that makes the first link.
        for (Param<?> param : RdmaParams.ALL) {
            context.params().get(param);
        }
        return new RdmaTransport(Cards.open(verbs, context), context);
    }

    private RdmaTransport(Cards cards, TransportContext context) {
        this.cards = cards;
        pollers =
                cards.all().stream().map(card -> new CardPoller(card, context)).toArray(CardPoller[]::new);
    }

    @Override
    public Link negotiate(int peer, Negotiation negotiation) throws TransportUnavailableException, IOException {
        return new LinkSetup(peer, negotiation, cards, null).run();
    }

    @Override
    public int poll(FrameSink sink) {
        if (++polls % POLLS_PER_CLOCK_READING == 0) {
            doChores(System.nanoTime());
        }
        int work = pollers[0].poll(sink);
        for (int i = 1; i < pollers.length; i++) {
            work += pollers[i].poll(sink);
        }
        return work;
    }

    void doChores(long now) {
        if (now - lastChoresNanos >= CHORE_INTERVAL_NANOS) {
            lastChoresNanos = now;
            if (!released.isEmpty()) {
                released.removeIf(lane -> lane.tryDestroy(cards.queuePairs(), now));
            }
            for (CardPoller poller : pollers) {
                poller.doChores(now);
            }
        }
    }

    @Override
    public void release(Link link) {
        released.addAll(((RdmaLink) link).release());
    }

    @Override
    public void close() {
        cards.close();
    }
}
