package dev.verba.engine.progress;

import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What is known of the peers that have reached Finalize. A {@link Condition} asks it, to tell whether it is hopeless. */
public interface Departures {
    /** For an operation that does not know its peer. */
    int UNKNOWN = -3;

    /** Why a wait cannot end. The later ones leave more to the rank's other threads. */
    enum Cause {
        /** The peer is leaving, or all peers of a wildcard that this rank cannot match itself. */
        PEER_FINALIZED,
        /** The peer is leaving with a lock on a window. */
        LOCK_HOLDER_FINALIZED,
        /** All peers of a wildcard are leaving, except this rank. */
        OTHERS_FINALIZED,
        /** The peer's messages wait behind as many as this rank will keep. */
        PEER_HELD_BACK,
        /** Only this rank can send or receive the message. */
        OWN_MESSAGE,
        /** It needs a call by this rank that is no send or receive. */
        OWN_CALL
    }

    /**
     * {@return who keeps the condition from ever being met: a peer that is leaving, this rank itself, the wildcard, or {@link
     * #UNKNOWN} if there is hope} Other threads of this rank are not considered.
     */
    int blame(Condition condition);

    /** {@return why the last {@link #blame} found no hope} */
    Cause cause();

    /** {@return whether the question is only what would happen if no rank made another call} */
    boolean supposesAllLeft();

    /** {@return whether no more messages will come from that peer} */
    boolean sendsNoMore(int peer);

    /** {@return whether no more messages will come from any of a wildcard's peers} */
    boolean noneSendsMore(Supplier<IntStream> peers);

    /** {@return whether the peer will never match the announcement that was this rank's frame of that number} */
    boolean receivesNoMore(int peer, long frame);

    /** {@return true} For a wait that needs a lock which that peer has taken to Finalize. */
    boolean keepsLock(int peer);

    /** {@return true} For a wait that only a call by this rank can end. */
    boolean needsOwnCall();

    /** {@return whether any send or receive that the composite waits for, however deep, can never complete} */
    boolean hasHopelessPart(Composite whole);
}
