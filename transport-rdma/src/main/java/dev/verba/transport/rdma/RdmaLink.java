package dev.verba.transport.rdma;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.TransportContext;
import dev.verba.transport.rdma.verbs.QueuePairChange.Stop;
import dev.verba.transport.rdma.verbs.VerbsException;

/**
 * Frames to one peer, each as one send: inline if it is small enough, and otherwise from a slab. The card delivers a
 * posted send with no help from this end, so the link is always flushed; only closing the transport drops it.
 */
final class RdmaLink implements Link {
    private static final int MIN_FRAGMENT_BYTES = 8 << 10;

    private final int peer;
    private final Connection connection;
    private final LinkTable table;
    private final LinkLimits limits;
    private final int inlineBytes;
    private final SendBuffers buffers;
    private final SendQueue queue;
    private final Transfers transfers;
    private final Counter inlineSends;
    private final Counter pooledSends;

    private int claimedBytes;
    private boolean failed;

    RdmaLink(int peer, Connection connection, LinkTerms terms, Card card, LinkTable table, TransportContext context) {
        this.peer = peer;
        this.connection = connection;
        this.table = table;
        int eagerBytes = context.params().get(RdmaParams.EAGER_LIMIT).intValue();
        limits = new LinkLimits(eagerBytes, MIN_FRAGMENT_BYTES, terms.frameBytes() - LinkLimits.HEADER_BYTES);
        inlineBytes = Math.min(terms.inlineBytes(), SendBuffers.MAX_INLINE_BYTES);
        buffers = card.sendBuffers();
        queue = new SendQueue(connection.queuePair(), connection.id(), connection.sendDepth(), buffers);
        transfers = new Transfers(this, queue, card.cache(), terms, context.diagnostics());
        inlineSends = context.diagnostics().counter("rdma_inline_sends");
        pooledSends = context.diagnostics().counter("rdma_pooled_sends");
    }

    @Override
    public String transportName() {
        return RdmaProvider.NAME;
    }

    @Override
    public LinkLimits limits() {
        return limits;
    }

    @Override
    public long claim(int bytes) {
        assert bytes > 0 && bytes <= limits.maxFrameBytes() : bytes;
        if (!canPost()) {
            return FULL;
        }
        claimedBytes = bytes;
        if (bytes <= inlineBytes) {
            return buffers.inlineAddress();
        }
        Slab slab = buffers.peek(queue.slabsHeld());
        return slab == null ? FULL : slab.address();
    }

    @Override
    public void commit() {
        if (claimedBytes <= inlineBytes) {
            checkPosted(queue.sendInline(buffers.inlineAddress(), claimedBytes));
            inlineSends.increment();
        } else {
            checkPosted(queue.send(buffers.take(), claimedBytes));
            pooledSends.increment();
        }
    }

    @Override
    public DirectAccess directAccess() {
        return transfers;
    }

    int peer() {
        return peer;
    }

    Connection connection() {
        return connection;
    }

    boolean hasFailed() {
        return failed;
    }

    boolean holdsSlabs() {
        return queue.slabsHeld() > 0;
    }

    boolean canPost() {
        return !failed && queue.hasRoom();
    }

    void checkPosted(int errno) {
        if (errno != 0) {
            fail(false, "ibv_post_send failed with errno " + errno);
        }
    }

    /** A request of the send queue has ended, well or not, and with it all before it. */
    void onSendCompleted(int sequence) {
        DirectAccess.Completion done = queue.retireThrough(sequence);
        transfers.postPieces();
        if (done != null && !failed) {
            done.transferred();
        }
    }

    /** Stops the queue pair, so that the card lets go of every buffer, and has a poll report the first cause. */
    void fail(boolean peerMayBeDead, String cause) {
        if (failed) {
            return;
        }
        failed = true;
        String reason = "RDMA to rank " + peer + " failed: " + cause;
        try {
            connection.queuePair().modify(new Stop());
        } catch (VerbsException e) {
            reason += "; then " + e.getMessage();
        }
        table.noteFailure(peer, new LinkFailure(peerMayBeDead, reason));
    }
}
