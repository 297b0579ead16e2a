package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_LEN_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_PROT_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_REM_ACCESS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_RETRY_EXC_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_SUCCESS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_WR_FLUSH_ERR;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.TransportContext;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands each of a card's completions to its link. */
final class CardPoller {
    private final Card card;
    private final CompletionQueues completions;
    private final LinkTable links;
    private final DeviceEvents events;
    private final @Nullable StallWatch stalls;

    // The receive whose buffer has yet to be handed back, if any.
    private @Nullable RdmaLink emptiedLink;
    private long emptiedId;

    CardPoller(Card card, TransportContext context) {
        this.card = card;
        completions = card.completions();
        links = card.links();
        events = new DeviceEvents(card, context.diagnostics());
        stalls = card.port().isEmulated() ? new StallWatch(card, RdmaParams.timeoutNanos(context.params())) : null;
    }

    int poll(FrameSink sink) {
        int work = 0;
        handBack();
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
        return work + links.reportFailures(sink);
    }

    private void handle(CompletionQueue queue, int index, FrameSink sink) {
        long id = queue.id(index);
        boolean shared = WorkId.isReceive(id) && WorkId.link(id) == WorkId.NO_LINK;
        Lane lane = links.find(queue.queuePairNumber(index));
        if (lane == null || !(shared || WorkId.link(id) == lane.connection().id())) {
            // Left by a link that was never finished, or by the write that proved one.
            if (shared) {
                repostShared(WorkId.index(id));
            }
            return;
        }
        RdmaLink link = lane.link();
        boolean succeeded = queue.status(index) == IBV_WC_SUCCESS;
        if (!succeeded && !link.hasFailed()) {
            fail(link, queue, index);
        }
        if (!WorkId.isReceive(id)) {
            lane.onSendCompleted(WorkId.index(id));
            return;
        }
        handBack();
        int buffer = WorkId.index(id);
        try {
            if (link.admitFrame(succeeded)) {
                sink.onFrame(link.peer(), link.receives().address(buffer), queue.receivedBytes(index));
            }
        } finally {
            emptiedLink = link;
            emptiedId = id;
        }
    }

    /** Posts the last frame's buffer again, and gives credit for it. That waits for the next poll, so that an answer goes first. */
    private void handBack() {
        RdmaLink link = emptiedLink;
        if (link == null) {
            return;
        }
        emptiedLink = null;
        if (WorkId.link(emptiedId) == WorkId.NO_LINK) {
            repostShared(WorkId.index(emptiedId));
        } else if (!link.hasFailed()) {
            repostOwn(link, WorkId.index(emptiedId));
        }
        link.window().onDelivered();
    }

    private void repostShared(int buffer) {
        int errno = Objects.requireNonNull(card.sharedReceives()).repost(buffer);
        if (errno != 0) {
            links.failAll("ibv_post_srq_recv failed with errno " + errno);
        }
    }

    private static void repostOwn(RdmaLink link, int buffer) {
        int errno = link.receives().repost(buffer);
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
        if (status == IBV_WC_REM_ACCESS_ERR) {
            link.ruleOutResuming();
        }
    }

    void doChores(long nowNanos) {
        events.handleWaiting();
        links.probeStarved();
        if (stalls != null) {
            stalls.look(nowNanos);
        }
        card.cache().dropFreedMemory();
        SendBuffers buffers = card.sendBuffers();
        if (buffers != null) {
            buffers.trim(nowNanos);
        }
        completions.reclaim();
    }
}
