package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Resumable.Unfinished;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One link's RDMA reads and writes. A long one is cut into a stripe for each lane, and each stripe into pieces that the devices
 * accept. They complete in the order in which they were started.
 */
final class Transfers implements DirectAccess {
    /** Below this, copying costs less than registering and a further round trip. */
    private static final long MIN_BYTES = 64 << 10;

    private static final long MIN_STRIPED_BYTES = 64 << 10;
    private static final long STRIPE_UNIT_BYTES = 1 << 10;

    private final RdmaLink link;
    private final Stripe[] stripes;
    private final long totalWeight;
    private final Card[] rails;

    /** Those of the rails that have lanes. */
    private final Card[] working;

    private final Cards cards;
    private final LinkTerms terms;
    private final Counter reads;
    private final Counter writes;
    private final Counter striped;
    private final ArrayDeque<Underway> underway = new ArrayDeque<>(0);
    private final ArrayDeque<Underway> spare = new ArrayDeque<>(0);

    /** The transfer, if any, that has pieces still waiting for slots. */
    private @Nullable Underway unposted;

    Transfers(RdmaLink link, List<Lane> lanes, List<Card> rails, Cards cards, LinkTerms terms) {
        this.link = link;
        this.rails = rails.toArray(new Card[0]);
        this.cards = cards;
        this.terms = terms;
        stripes = lanes.stream().map(Stripe::new).toArray(Stripe[]::new);
        totalWeight = lanes.stream().mapToLong(Lane::weight).sum();
        working = lanes.stream().map(Lane::card).distinct().toArray(Card[]::new);
        Diagnostics diagnostics = cards.context().diagnostics();
        reads = diagnostics.counter("rdma_reads");
        writes = diagnostics.counter("rdma_writes");
        striped = diagnostics.counter("rdma_striped_transfers");
    }

    @Override
    public long minBytes() {
        return MIN_BYTES;
    }

    @Override
    public int minPieceBytes() {
        return (int) MIN_STRIPED_BYTES;
    }

    /** A read needs one frame fewer than a write, and the card moves it while the sender computes. */
    @Override
    public long bytesToRead(long messageBytes) {
        return terms.readDepth() == 0 ? 0 : messageBytes;
    }

    @Override
    public @Nullable Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        Regions.Range range = cards.regions().begin(address, bytes, writable, rails);
        for (Card card : working) {
            if (!range.add(card, card.cache().acquire(address, bytes, scope, writable))) {
                return null;
            }
        }
        return range;
    }

    @Override
    public @Nullable Registration register(UserMemory data, long bytes, boolean writable) {
        Regions.Range range = cards.regions().begin(data.rawAddress(), bytes, writable, rails);
        for (Card card : working) {
            if (!range.add(card, card.cache().acquire(data, bytes, writable))) {
                return null;
            }
        }
        return range;
    }

    @Override
    public boolean isOneSided() {
        return terms.readDepth() > 0;
    }

    @Override
    public @Nullable Registration expose(long address, long bytes) {
        Regions.Range range = cards.regions().begin(address, bytes, true, rails);
        for (Card card : cards.all()) {
            if (!range.add(card, card.cache().acquireUnshared(address, bytes))) {
                return null;
            }
        }
        return range;
    }

    @Override
    public long keyOf(Registration exposed) {
        return ((Regions.Range) exposed).keyOn(rails);
    }

    boolean permits(long key, long address, long bytes, boolean writing) {
        return cards.regions().permits(rails, key, address, bytes, writing);
    }

    @Override
    public boolean tryRead(Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        return tryStart(true, local, address, rkey, peerAddress, bytes, done);
    }

    @Override
    public boolean tryWrite(
            Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        return tryStart(false, local, address, rkey, peerAddress, bytes, done);
    }

    private boolean tryStart(
            boolean read, Registration local, long address, long key, long peerAddress, long bytes, Completion done) {
        if (unposted != null || !link.canPost()) {
            return false;
        }
        (read ? reads : writes).increment();
        Underway transfer = spare.isEmpty() ? new Underway() : spare.removeLast();
        transfer.read = read;
        transfer.local = (Regions.Range) local;
        transfer.address = address;
        transfer.key = key;
        transfer.peerAddress = peerAddress;
        transfer.bytes = bytes;
        transfer.done = done;
        transfer.stripesLeft = bytes >= MIN_STRIPED_BYTES && isOneSided() ? stripes.length : 1;
        long end = bytes;
        for (int i = transfer.stripesLeft - 1; i > 0; i--) {
            long share = bytes / STRIPE_UNIT_BYTES * stripes[i].lane.weight() / totalWeight;
            long units = Math.clamp(share, 1, end / STRIPE_UNIT_BYTES - i);
            // A write is acknowledged before it is in memory, and only its own queue pair's later requests wait for it.
            stripes[i].begin(end - units * STRIPE_UNIT_BYTES, end, !read);
            end -= units * STRIPE_UNIT_BYTES;
        }
        stripes[0].begin(0, end, false);
        if (transfer.stripesLeft > 1) {
            striped.increment();
        }
        underway.addLast(transfer);
        unposted = transfer;
        postPieces();
        return true;
    }

    void postPieces() {
        Underway transfer = unposted;
        if (transfer != null) {
            boolean all = true;
            for (Stripe stripe : stripes) {
                all &= stripe.post(transfer);
            }
            if (all) {
                unposted = null;
            }
        }
    }

    /** {@return what has not completed, and now never will here} */
    List<Unfinished> takeUnfinished() {
        List<Unfinished> unfinished = new ArrayList<>();
        for (Underway each : underway) {
            unfinished.add(new Unfinished(
                    each.read,
                    Objects.requireNonNull(each.local),
                    each.address,
                    each.key,
                    each.peerAddress,
                    each.bytes,
                    Objects.requireNonNull(each.done)));
        }
        underway.clear();
        unposted = null;
        return unfinished;
    }

    private final class Underway implements Completion {
        boolean read;
        Regions.@Nullable Range local;
        long address;
        long key;
        long peerAddress;
        long bytes;

        @Nullable
        Completion done;

        int stripesLeft;

        /** One of its stripes has ended. */
        @Override
        public void transferred() {
            stripesLeft--;
            while (!underway.isEmpty() && underway.getFirst().stripesLeft == 0) {
                Underway first = underway.removeFirst();
                Completion waiting = Objects.requireNonNull(first.done);
                first.done = null;
                first.local = null;
                spare.addLast(first);
                waiting.transferred();
            }
        }
    }

    /** What a lane has yet to post of the latest transfer. Pieces complete in order, so only the last carries the callback. */
    private final class Stripe {
        final Lane lane;
        private long offset;
        private long end;
        private boolean flushes;
        private boolean posted = true;

        Stripe(Lane lane) {
            this.lane = lane;
        }

        void begin(long from, long to, boolean flush) {
            offset = from;
            end = to;
            flushes = flush;
            posted = false;
        }

        /** {@return whether it has all been posted} */
        boolean post(Underway transfer) {
            SendQueue queue = lane.queue();
            int rkey = Regions.rkey(transfer.key, lane.rail());
            while (!posted && !link.hasFailed() && queue.hasRoom()) {
                if (offset == end && flushes) {
                    posted = true;
                    Nonce landing = lane.card().nonce();
                    link.checkPosted(queue.transfer(
                            IBV_WR_RDMA_READ,
                            landing.spareAddress(),
                            1,
                            landing.localKey(),
                            transfer.peerAddress + end - 1,
                            rkey,
                            transfer));
                } else {
                    int bytes = (int) Math.min(end - offset, terms.maxMessageBytes());
                    posted = offset + bytes == end && !flushes;
                    link.checkPosted(queue.transfer(
                            transfer.read ? IBV_WR_RDMA_READ : IBV_WR_RDMA_WRITE,
                            transfer.address + offset,
                            bytes,
                            Objects.requireNonNull(transfer.local).localKey(lane.card()),
                            transfer.peerAddress + offset,
                            rkey,
                            posted ? transfer : null));
                    offset += bytes;
                }
            }
            return posted;
        }
    }
}
