package dev.verba.engine.p2p;

import dev.verba.engine.diagnostics.Diagnostics;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Grants tickets for announcements while those that this rank keeps are within its limit, and holds senders back beyond. */
final class Admission {
    /** A low limit is meant to save payload, and should not stop a program with some thousands of sends pending. */
    private static final long LEAST_LIMIT_BYTES = 8 << 20;

    /** About five seconds. */
    private static final int STALLS_TO_NOTICE = 40;

    private final long limit;
    private final SequencedSet<Peer> heldBack = new LinkedHashSet<>();
    private long kept;
    private int stalls;

    Admission(long limitBytes) {
        limit = Math.max(limitBytes, LEAST_LIMIT_BYTES) / Credit.ARRIVAL_BYTES;
    }

    void onRequest(Peer sender) {
        if (kept <= limit) {
            grant(sender);
        } else {
            heldBack.add(sender);
        }
    }

    private static void grant(Peer sender) {
        sender.submitControl(to -> to.trySendControl(Frame.GRANT, MessageTransfer.NO_ID));
    }

    void kept() {
        kept++;
    }

    void released() {
        kept--;
        stalls = 0;
        while (kept <= limit && !heldBack.isEmpty()) {
            grant(heldBack.removeFirst());
        }
    }

    /** A wait has stalled. It may need a rank that is itself waiting for one that is held back, which nobody can see. */
    void noteStall(Diagnostics diagnostics) {
        if (heldBack.isEmpty()) {
            stalls = 0;
        } else if (++stalls == STALLS_TO_NOTICE) {
            diagnostics.notice(
                    "has stalled, while rank " + heldBack.getFirst().index + " can send it no more: it keeps " + kept
                            + " messages that it has not received. Receive them earlier, or raise pml_unexpected_limit.");
        }
    }

    boolean holdsBack(Peer sender) {
        return heldBack.contains(sender);
    }

    void forget(Peer sender) {
        heldBack.remove(sender);
    }
}
