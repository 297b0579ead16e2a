package dev.verba.engine.message;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds out whether a peer has reached Finalize, so that a wait for it need not last for ever. A rank asks only once a
 * wait has stalled, and only whom it waits for, so a job that runs well pays nothing. The answer comes when the peer is
 * leaving, behind all its messages.
 */
public final class Departures {
    /** For an operation that does not know its peer. */
    public static final int UNKNOWN = -3;

    private static final class Inquiry {
        boolean open;
        boolean answered;
        boolean wasIdle;
        long askedAtFrame;
    }

    private final Messenger messenger;
    private final int ownPeer;
    private final int jobSize;
    private final Map<Integer, Inquiry> inquiries = new HashMap<>();
    private final List<Peer> askers = new ArrayList<>();
    private boolean leaving;
    private boolean dismissed;
    private int culprit = UNKNOWN;

    Departures(Messenger messenger, int ownPeer, int jobSize) {
        this.messenger = messenger;
        this.ownPeer = ownPeer;
        this.jobSize = jobSize;
    }

    /**
     * {@return for whom the condition waits in vain: a peer that is leaving, this rank itself, {@link Messenger#ANY} if
     * all others are leaving, or {@link #UNKNOWN} if there is hope} Other threads of this rank are not considered.
     */
    public int blame(Condition condition) {
        return condition.isHopeless(this) ? culprit : UNKNOWN;
    }

    /** {@return whether no more messages will come from that peer, which may be {@link Messenger#ANY}} */
    public boolean sendsNoMore(int peer) {
        boolean silent = peer == Messenger.ANY ? allOthersAreLeaving() : peer == ownPeer || isLeaving(peer);
        culprit = peer;
        return silent;
    }

    /** {@return whether the peer will never match the announcement that was this rank's frame of that number} */
    boolean receivesNoMore(int peer, long frame) {
        culprit = peer;
        if (!isLeaving(peer)) {
            return peer == ownPeer;
        }
        // A receive whose request was freed can still match, so only an answer from after the announcement counts.
        Inquiry inquiry = inquiry(peer);
        if (inquiry.askedAtFrame < frame) {
            ask(peer, inquiry);
        }
        return !inquiry.open && inquiry.wasIdle;
    }

    /** From now on, tells those who ask that this rank is leaving. */
    public void announce() {
        leaving = true;
        askers.forEach(this::answer);
        askers.clear();
    }

    /** Every rank has reached Finalize, and tools may have more to say. So from now on, no peer counts as leaving. */
    public void dismiss() {
        dismissed = true;
    }

    /** A wildcard is no reason to make links to strangers. */
    private boolean allOthersAreLeaving() {
        for (int peer = 0; peer < jobSize; peer++) {
            if (peer != ownPeer && !(messenger.hasMet(peer) && isLeaving(peer))) {
                return false;
            }
        }
        return !messenger.hasMetOtherJobs();
    }

    private boolean isLeaving(int peer) {
        if (dismissed || peer < 0 || peer >= jobSize || peer == ownPeer) {
            return false;
        }
        Inquiry inquiry = inquiry(peer);
        if (!inquiry.answered) {
            ask(peer, inquiry);
        }
        return inquiry.answered;
    }

    private Inquiry inquiry(int peer) {
        return inquiries.computeIfAbsent(peer, _ -> new Inquiry());
    }

    private void ask(int peer, Inquiry inquiry) {
        if (!inquiry.open) {
            inquiry.open = true;
            inquiry.askedAtFrame = messenger.framesSent;
            messenger.peer(peer).queueHeader(to -> to.trySendControl(Frame.ASK, Transfer.NO_ID));
        }
    }

    private void answer(Peer asker) {
        asker.queueHeader(to -> to.trySendControl(Frame.LEAVING, messenger.pendingTransfers));
    }

    void onAsk(Peer asker) {
        if (leaving) {
            answer(asker);
        } else {
            askers.add(asker);
        }
    }

    void onLeaving(int peer, int pendingTransfers) {
        Inquiry inquiry = inquiry(peer);
        inquiry.open = false;
        inquiry.answered = true;
        inquiry.wasIdle = pendingTransfers == 0;
    }
}
