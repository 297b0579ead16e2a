package dev.verba.transport.rdma;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.Resumable;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.QueuePairChange.Stop;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Frames to one peer, each as one send on the first lane: inline if it is small enough, and otherwise from a slab. The card
 * delivers a posted send with no help from this end, so the link is always flushed; only closing the transport drops it. When
 * one lane fails, all stop.
 */
final class RdmaLink implements Link, Resumable {
    private static final int MIN_FRAGMENT_BYTES = 8 << 10;
    private static final int MAX_INLINE_BYTES = 320;

    /**
     * What its set-up has found.
     *
     * @param rails see {@link Regions}
     */
    record Found(List<Lane.Proved> lanes, List<Card> rails, LinkTerms terms, boolean hasOtherPath, String route) {}

    private final int peer;
    private final Cards cards;
    private final Found found;
    private final List<Lane> lanes = new ArrayList<>();
    private final LinkTable table;
    private final LinkLimits limits;
    private final int inlineBytes;
    private final SendBuffers buffers;
    private final ReceiveBuffers receives;
    private final SendQueue queue;
    private final ReceiveWindows.Window window;
    private final CreditLine credit;
    private final Transfers transfers;
    private final Counter inlineSends;
    private final Counter pooledSends;

    private int claimedBytes;
    private long framesSent;
    private long framesReceived;
    private boolean failed;
    private boolean deaf;

    /** From its failure on, unless no other link could take over. */
    private @Nullable Remains remains;

    RdmaLink(int peer, Cards cards, Found found) {
        this.peer = peer;
        this.cards = cards;
        this.found = found;
        TransportContext context = cards.context();
        LinkTerms terms = found.terms();
        int eagerBytes = context.params().get(RdmaParams.EAGER_LIMIT).intValue();
        limits = new LinkLimits(eagerBytes, MIN_FRAGMENT_BYTES, terms.frameBytes() - LinkLimits.HEADER_BYTES);
        inlineBytes = Math.min(terms.inlineBytes(), MAX_INLINE_BYTES);
        for (Lane.Proved lane : found.lanes()) {
            lanes.add(new Lane(this, lane, lanes.isEmpty() ? inlineBytes : 0));
        }
        Lane first = lanes.getFirst();
        table = first.card().links();
        buffers = Objects.requireNonNull(first.card().sendBuffers());
        receives = Objects.requireNonNull(first.connection().receives());
        queue = first.queue();
        window = Objects.requireNonNull(first.connection().window());
        Lane.Proved proved = found.lanes().getFirst();
        credit = new CreditLine(this, queue, window, proved.inbox(), proved.peer());
        transfers = new Transfers(this, lanes, found.rails(), cards, terms);
        inlineSends = context.diagnostics().counter("rdma_inline_sends");
        pooledSends = context.diagnostics().counter("rdma_pooled_sends");
    }

    /** From here on a poll may touch the link, so it stays until it is released. */
    void showToPolls() {
        window.whenCreditChanges(credit::tell);
        lanes.forEach(lane -> lane.card().links().add(lane));
    }

    @Override
    public String transportName() {
        return RdmaProvider.NAME;
    }

    @Override
    public String route() {
        return found.route();
    }

    @Override
    public LinkLimits limits() {
        return limits;
    }

    @Override
    public long claim(int bytes) {
        assert bytes > 0 && bytes <= limits.maxFrameBytes() : bytes;
        if (!canPost() || !credit.allowsFrame()) {
            return FULL;
        }
        claimedBytes = bytes;
        if (bytes <= inlineBytes) {
            return queue.inlineAddress();
        }
        Slab slab = buffers.peek(queue.slabsHeld());
        return slab == null ? FULL : slab.address();
    }

    @Override
    public void commit() {
        framesSent++;
        credit.spend();
        if (claimedBytes <= inlineBytes) {
            checkPosted(queue.sendInline(claimedBytes));
            inlineSends.increment();
        } else {
            checkPosted(queue.send(buffers.take(), claimedBytes));
            pooledSends.increment();
        }
    }

    @Override
    public Transfers directAccess() {
        return transfers;
    }

    @Override
    public Resumable resumable() {
        return this;
    }

    int peer() {
        return peer;
    }

    ReceiveBuffers receives() {
        return receives;
    }

    ReceiveWindows.Window window() {
        return window;
    }

    CreditLine credit() {
        return credit;
    }

    boolean hasFailed() {
        return failed;
    }

    boolean canPost() {
        return !failed && queue.hasRoom();
    }

    /** {@return whether the frame of a completed receive is to be delivered} None is after a gap. */
    boolean admitFrame(boolean whole) {
        if (deaf || !whole) {
            deaf = true;
            return false;
        }
        framesReceived++;
        return true;
    }

    void checkPosted(int errno) {
        if (errno != 0) {
            fail(false, "ibv_post_send failed with errno " + errno);
        }
    }

    /** Stops the queue pairs, so that the cards let go of every buffer, and has a poll report the first cause. */
    void fail(boolean peerMayBeDead, String cause) {
        if (failed) {
            return;
        }
        failed = true;
        List<byte[]> frames = deaf ? List.of() : queue.unconfirmedFrames();
        remains = deaf ? null : new Remains(framesSent - frames.size(), frames, transfers.takeUnfinished());
        StringBuilder reason = new StringBuilder("RDMA to rank " + peer + " failed: " + cause);
        for (Lane lane : lanes) {
            try {
                lane.connection().queuePair().modify(new Stop());
            } catch (VerbsException e) {
                reason.append("; then ").append(e.getMessage());
                ruleOutResuming();
            }
        }
        table.noteFailure(this, new LinkFailure(peerMayBeDead, reason.toString()));
    }

    void ruleOutResuming() {
        remains = null;
    }

    /** {@return its lanes, which are to be destroyed} */
    List<Lane> release() {
        deaf = true;
        fail(true, "the peer has left");
        table.forgetFailure(this);
        remains = null;
        long now = System.nanoTime();
        lanes.forEach(lane -> lane.noteRelease(now));
        return lanes;
    }

    @Override
    public boolean hasOtherPath() {
        return found.hasOtherPath();
    }

    @Override
    public @Nullable Remains stop() {
        fail(true, "the peer's end has failed");
        if (remains != null) {
            table.forgetFailure(this);
        }
        return remains;
    }

    @Override
    public long framesDelivered() {
        return framesReceived;
    }

    @Override
    public Link renew(Negotiation negotiation) throws TransportUnavailableException, IOException {
        return new LinkSetup(peer, negotiation, cards, found).run();
    }

    @Override
    public boolean permits(long key, long address, long bytes, boolean writing) {
        return transfers.permits(key, address, bytes, writing);
    }
}
