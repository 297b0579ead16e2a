package dev.verba.engine.transport.failover;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the transports and the engine, and moves a link that fails instead of reporting it. Only the thread that holds
 * the engine calls it.
 */
public final class Failover implements FrameSink {
    /** Starts calling a peer about the link of this round. A {@link Move} follows, or word that the peer is unreachable. */
    public interface Redialer {
        void redial(int peer, int round);
    }

    private final @Nullable MovableLink[] links;
    private final Redialer redialer;
    private final IntConsumer releaser;
    private final BitSet adopted = new BitSet();
    private final ArrayDeque<MovableLink> listed = new ArrayDeque<>();

    // A transport and a peer may both speak of a link before the thread that made it has.
    private final Map<Integer, LinkFailure> earlyFailures = new HashMap<>();
    private final List<Move> earlyMoves = new ArrayList<>();

    private @Nullable FrameSink engine;
    private boolean anyMovable;
    private boolean anyMoved;

    /** The releaser frees a peer's present link in its transport. */
    public Failover(int jobSize, Redialer redialer, IntConsumer releaser) {
        links = new MovableLink[jobSize];
        this.redialer = redialer;
        this.releaser = releaser;
    }

    /** {@return what transports are to be polled with, for the sake of this sink} */
    @SuppressWarnings("ReferenceEquality") // It only spares each poll a store.
    public FrameSink before(FrameSink sink) {
        if (engine != sink) {
            engine = sink;
        }
        return anyMovable ? this : sink;
    }

    private FrameSink engine() {
        return Objects.requireNonNull(engine);
    }

    /**
     * {@return what the engine is to use for a peer of this job that has a new link} Call {@link #catchUp} once it does.
     *
     * @param movable whether a first link could be replaced if it failed
     */
    public Link adopt(int peer, Link link, boolean movable) {
        MovableLink known = links[peer];
        if (known != null) {
            known.takeOver(link);
            return known;
        }
        adopted.set(peer);
        if (!movable) {
            return link;
        }
        anyMovable = true;
        MovableLink made = new MovableLink(peer, link, this);
        links[peer] = made;
        return made;
    }

    /** Acts on what was heard of a link before it was adopted. */
    public void catchUp(int peer) {
        LinkFailure failure = earlyFailures.remove(peer);
        if (failure != null) {
            onLinkFailure(peer, failure);
        }
        earlyMoves.removeIf(move -> move.peer() == peer && tryBeginning(move));
    }

    public void begin(Move move) {
        if (!tryBeginning(move)) {
            earlyMoves.add(move);
        }
    }

    private boolean tryBeginning(Move move) {
        MovableLink link = links[move.peer()];
        if (link == null && adopted.get(move.peer())) {
            move.refuse("this rank allows no other link");
            return true;
        }
        return link != null && link.tryBeginning(move);
    }

    /** No link could be made to the peer, or its host is lost. */
    public void onUnreachable(int peer, LinkFailure failure) {
        MovableLink link = peer < links.length ? links[peer] : null;
        if (link == null) {
            engine().onLinkFailure(peer, failure);
        } else {
            link.onUnreachable(failure, engine());
        }
    }

    /** The peer has gone for good. */
    public void release(int peer) {
        MovableLink link = peer < links.length ? links[peer] : null;
        if (link != null) {
            link.end();
        }
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        if (anyMoved) {
            onFrameAfterMove(peer, address, bytes);
        } else {
            engine().onFrame(peer, address, bytes);
        }
    }

    private void onFrameAfterMove(int peer, long address, int bytes) {
        MovableLink link = peer < links.length ? links[peer] : null;
        if (link != null && link.needsFrames()) {
            link.onFrame(address, bytes, engine());
        } else {
            engine().onFrame(peer, address, bytes);
        }
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        MovableLink link = peer < links.length ? links[peer] : null;
        if (link == null ? peer < links.length && !adopted.get(peer) : link.awaitsCarrier()) {
            earlyFailures.put(peer, failure);
        } else if (link == null) {
            engine().onLinkFailure(peer, failure);
        } else {
            link.onCarrierFailure(failure, engine());
        }
    }

    /** {@return the work done for links that are moving or have moved} It is idle if the transports' polls found nothing. */
    public int poll(boolean idle) {
        int work = 0;
        for (int turns = listed.size(); turns > 0; turns--) {
            // It stays listed while it works, in case a callback throws.
            MovableLink link = listed.getFirst();
            work += link.attend(idle, engine());
            listed.removeFirst().listed = false;
            if (link.needsAttention()) {
                list(link);
            }
        }
        return work;
    }

    void list(MovableLink link) {
        if (!link.listed) {
            link.listed = true;
            listed.addLast(link);
        }
    }

    void watchFrames() {
        anyMoved = true;
    }

    void redial(int peer, int round) {
        redialer.redial(peer, round);
    }

    void releaseCarrier(int peer) {
        releaser.accept(peer);
    }
}
