package dev.verba.engine.p2p;

import dev.verba.engine.transport.DirectAccess;

/**
 * The slabs into which one peer's {@link PieceWriter} writes. A piece is taken out as soon as word of it comes, like a fragment,
 * so no message can hold up another. As an {@link Outgoing} it tells the peer how many have been taken.
 */
final class PieceReader implements Outgoing {
    final SlabRing ring;

    private int taken;
    private boolean queued;

    PieceReader(DirectAccess direct, SlabRing.Pool pool) {
        ring = new SlabRing(pool, direct);
    }

    int taken() {
        return taken;
    }

    long nextAddress() {
        return ring.address() + ring.offsetOf(taken);
    }

    /** Frees a slab. A message's last few need no word, unless another message follows: the next ACCEPT has the count. */
    void advancePast(Peer peer, long piecesToCome) {
        taken++;
        if (!queued && (piecesToCome >= SlabRing.SLABS || ring.isShared())) {
            queued = true;
            peer.submitControl(this);
        }
    }

    @Override
    public boolean advance(Peer peer) {
        queued = !peer.trySendControl(Frame.ROOM, taken);
        return !queued;
    }
}
