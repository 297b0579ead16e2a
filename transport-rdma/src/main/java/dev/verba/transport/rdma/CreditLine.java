package dev.verba.transport.rdma;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Tells a link's peer how many frames it may send, and knows how many this end may. Credit is one byte that is written into the
 * peer's memory: that needs no receive, cannot arrive in part, and is seen by a sender that does not poll.
 */
final class CreditLine {
    /** Where the byte from the peer lies in a lane's inbox, after the proof. The byte for the peer follows it. */
    private static final int INCOMING = Nonce.MAX_BYTES;

    private static final int OUTGOING = INCOMING + 1;
    static final int INBOX_BYTES = OUTGOING + 1;

    private final RdmaLink link;
    private final SendQueue queue;
    private final ReceiveWindows.Window window;
    private final long inbox;
    private final int inboxKey;
    private final Endpoint peer;

    /** How many more frames have been sent than the peer's first window allowed. It wraps round. */
    private int sentBeyondFirst;

    private boolean due;
    private boolean starved;

    CreditLine(RdmaLink link, SendQueue queue, ReceiveWindows.Window window, PinnedMemory inbox, Endpoint peer) {
        this.link = link;
        this.queue = queue;
        this.window = window;
        this.inbox = inbox.address();
        this.peer = peer;
        inboxKey = inbox.region().localKey();
        sentBeyondFirst = -peer.firstWindow();
    }

    boolean allowsFrame() {
        VarHandle.acquireFence(); // The card writes the byte.
        if ((byte) (NativeMemory.getByte(inbox + INCOMING) - sentBeyondFirst) > 0) {
            return true;
        }
        starved = true;
        return false;
    }

    void spend() {
        sentBeyondFirst++;
    }

    /** Tells the peer the window's credit, now or when the send queue has room. */
    void tell() {
        tell(false);
    }

    /** Tells it again, for the sake of a completion. */
    void tellSignalled() {
        tell(true);
    }

    private void tell(boolean signalled) {
        due = !link.canPost();
        if (!due) {
            NativeMemory.ALL.set(ValueLayout.JAVA_BYTE, inbox + OUTGOING, window.credit());
            link.checkPosted(queue.writeByte(
                    inbox + OUTGOING, inboxKey, peer.inboxAddress() + INCOMING, peer.inboxKey(), signalled));
        }
    }

    void tellIfDue() {
        if (due) {
            tell();
        }
    }

    /** A sender that waits for credit has nothing on the wire, and would never find out that its peer is gone. */
    void probeIfStarved() {
        if (starved) {
            starved = false;
            tell();
        }
    }
}
