package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_LEN_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_PROT_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_RETRY_EXC_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_SUCCESS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_WR_FLUSH_ERR;

import dev.verba.engine.params.Param;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Verbs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A rank's RDMA links. A poll hands each completion to its link. */
final class RdmaTransport implements SocketTransport {
    // Looking for events is a system call, so it is done seldom; and even the clock is not read on every poll.
    private static final int POLLS_PER_CLOCK_READING = 64;
    private static final long CHORE_INTERVAL_NANOS = 20_000_000;

    private final Card card;
    private final TransportContext context;
    private final CompletionQueues completions;
    private final QueuePairs connections = new QueuePairs();
    private final LinkTable links = new LinkTable();
    private final DeviceEvents events;
    private final List<RdmaLink> released = new ArrayList<>();
    private int polls;
    private long lastChoresNanos = System.nanoTime();

    static SocketTransport open(Verbs verbs, TransportContext context) throws TransportUnavailableException {
        // A bad value is refused now, and not by the thread that makes the first link.
        for (Param<?> param : RdmaParams.ALL) {
            context.params().get(param);
        }
        return new RdmaTransport(Card.open(verbs, context), context);
    }

    private RdmaTransport(Card card, TransportContext context) {
        this.card = card;
        this.context = context;
        completions = card.completions();
        events = new DeviceEvents(card.device(), card.port().name(), links, context.diagnostics());
    }

    @Override
    public Link negotiate(int peer, Negotiation negotiation) throws TransportUnavailableException, IOException {
        return new LinkSetup(peer, negotiation, card, connections, context).run(links);
    }

    @Override
    public int poll(FrameSink sink) {
        int work = 0;
        for (CompletionQueues.Reader reader : completions.readers()) {
            if (reader.refill() < 0) {
                reader.count = 0;
                links.failAll("ibv_poll_cq failed on " + card.port().name() + "; see the kernel's log");
            }
            // One frame at most, so that a stream of messages meets its receives one by one and is not copied aside.
            for (boolean wasFrame = false; reader.next < reader.count && !wasFrame; work++) {
                wasFrame = WorkId.isReceive(reader.queue.id(reader.next));
                handle(reader.queue, reader.next++, sink);
            }
        }
        if (++polls % POLLS_PER_CLOCK_READING == 0) {
            doChores();
        }
        return work + links.reportFailures(sink);
    }

    private void handle(CompletionQueue queue, int index, FrameSink sink) {
        long id = queue.id(index);
        boolean shared = WorkId.isReceive(id) && WorkId.link(id) == WorkId.NO_LINK;
        RdmaLink link = links.find(queue.queuePairNumber(index));
        if (link == null || !(shared || WorkId.link(id) == link.connection().id())) {
            // Left by a link that was never finished, or by the write that proved one.
            if (shared) {
                repostShared(WorkId.index(id));
            }
            return;
        }
        if (queue.status(index) != IBV_WC_SUCCESS && !link.hasFailed()) {
            fail(link, queue, index);
        }
        if (!WorkId.isReceive(id)) {
            link.onSendCompleted(WorkId.index(id));
            return;
        }
        int buffer = WorkId.index(id);
        try {
            if (!link.hasFailed()) {
                sink.onFrame(link.peer(), link.connection().receives().address(buffer), queue.receivedBytes(index));
            }
        } finally {
            if (shared) {
                repostShared(buffer);
            } else if (!link.hasFailed()) {
                repostOwn(link, buffer);
            }
        }
    }

    private void repostShared(int buffer) {
        int errno = Objects.requireNonNull(card.sharedReceives()).post(buffer);
        if (errno != 0) {
            links.failAll("ibv_post_srq_recv failed with errno " + errno);
        }
    }

    private static void repostOwn(RdmaLink link, int buffer) {
        int errno = link.connection().receives().post(buffer);
        if (errno != 0) {
            link.fail(false, "ibv_post_recv failed with errno " + errno);
        }
    }

    private void fail(RdmaLink link, CompletionQueue queue, int index) {
        int status = queue.status(index);
        String cause = card.port().name() + " reports \"" + queue.describeStatus(index) + "\"";
        if (status == IBV_WC_WR_FLUSH_ERR) {
            events.handleWaiting(); // A flush is only the effect; an event may name the cause.
        } else if (status == IBV_WC_RETRY_EXC_ERR) {
            cause += ": the peer has ended or the path is lost; on a congested fabric, raise "
                    + RdmaParams.TIMEOUT.name();
        }
        // A dying process loses its registrations and its queue pairs in no set order.
        link.fail(status != IBV_WC_LOC_LEN_ERR && status != IBV_WC_LOC_PROT_ERR, cause);
    }

    private void doChores() {
        long now = System.nanoTime();
        if (now - lastChoresNanos >= CHORE_INTERVAL_NANOS) {
            lastChoresNanos = now;
            events.handleWaiting();
            card.cache().dropFreedMemory();
            card.sendBuffers().trim(now);
            if (!released.isEmpty()) {
                destroyReleased();
            }
            completions.reclaim();
        }
    }

    @Override
    public void release(Link link) {
        RdmaLink ended = (RdmaLink) link;
        ended.fail(true, "the peer has left");
        released.add(ended);
    }

    /** A stopped queue pair gives its slabs back through completions, which destroying it would drop. */
    private void destroyReleased() {
        for (RdmaLink link : List.copyOf(released)) {
            if (!link.holdsSlabs()) {
                released.remove(link);
                links.remove(link);
                connections.finish(link);
            }
        }
    }

    @Override
    public void close() {
        connections.close();
        card.close();
    }
}
