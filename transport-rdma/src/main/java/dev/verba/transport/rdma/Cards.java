package dev.verba.transport.rdma;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A rank's open ports, best first, and what its links share across them. */
final class Cards implements AutoCloseable {
    static final int MOST = 8;

    /** A locked-memory limit is shared equally among the ports, so a low one allows fewer. */
    private static final int LEAST_FRAMES_EACH = 64;

    /** Later links have one queue pair: a rank with many peers fills its ports anyway, and a card's queue pairs are few. */
    private static final int MOST_WIDE_LINKS = 64;

    /** A wide link has up to 4 queue pairs on a card, and together they take at most a quarter of the rank's share of those. */
    private static final int SHARE_PER_WIDE_LINK = 16;

    private final TransportContext context;
    private final MemoryBudget whole;
    private final List<Card> all;
    private final QueuePairs queuePairs = new QueuePairs();
    private final PathHistory history = new PathHistory();
    private final Regions regions;
    private final AtomicInteger linksBegun = new AtomicInteger();

    static Cards open(Verbs verbs, TransportContext context) throws TransportUnavailableException {
        Bootstrap job = context.bootstrap();
        List<LocalPort> ports =
                new PortFinder(verbs, context.params()).find(Arrays.binarySearch(job.hostRanks(), job.rank()));
        long limitBytes = verbs.lockedMemoryLimit();
        MemoryBudget whole = MemoryBudget.within(limitBytes, context.params());
        int count = Math.clamp(limitBytes / whole.frameBytes() / LEAST_FRAMES_EACH, 1, Math.min(MOST, ports.size()));
        MemoryBudget each = whole.sharedAmong(count, context.params());
        List<Card> cards = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (int i = 0; i < ports.size() && cards.size() < count; i++) {
            try {
                cards.add(Card.open(verbs, cards.size(), ports.get(i), each, context));
            } catch (VerbsException e) {
                refusals.add(ports.get(i).name() + ": " + whole.explain(e));
            }
        }
        if (cards.isEmpty()) {
            throw TransportUnavailableException.broken(String.join("; ", refusals));
        }
        return new Cards(context, whole, List.copyOf(cards));
    }

    private Cards(TransportContext context, MemoryBudget whole, List<Card> all) {
        this.whole = whole;
        this.context = context;
        this.all = all;
        regions = new Regions(all);
    }

    TransportContext context() {
        return context;
    }

    /** {@return why a call that pins memory failed} */
    String explain(VerbsException e) {
        return whole.explain(e);
    }

    List<Card> all() {
        return all;
    }

    QueuePairs queuePairs() {
        return queuePairs;
    }

    PathHistory history() {
        return history;
    }

    Regions regions() {
        return regions;
    }

    /** {@return whether a new link may have more than one queue pair} */
    boolean admitWideLink() {
        int share = all.getFirst().mostQueuePairs() / context.bootstrap().hostRanks().length;
        return linksBegun.getAndIncrement() < Math.min(MOST_WIDE_LINKS, share / SHARE_PER_WIDE_LINK);
    }

    /** Crossing to a far port pays only if the host has too few ranks to keep its ports busy from nearby. */
    boolean isWorthStripingOver(Card card) {
        int distance = card.port().site().distance();
        return distance <= all.getFirst().port().site().distance()
                || context.bootstrap().hostRanks().length < all.size();
    }

    @Override
    public void close() {
        queuePairs.close();
        all.forEach(Card::close);
    }
}
