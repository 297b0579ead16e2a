package dev.verba.engine.p2p;

import static dev.verba.datatype.memory.NativeMemory.putInt;

import dev.verba.datatype.Cursor;
import dev.verba.engine.os.Platform;
import dev.verba.engine.p2p.Frame.Control;
import dev.verba.engine.p2p.Frame.MatchHeader;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What this rank has for one other: the link, the credit each way, and whatever waits for room on the link. Matchable
 * headers keep their order in one queue; control and data frames go round it.
 */
final class Peer {
    /** A long message is cut into at least so many fragments, so that the two ends copy at the same time. */
    private static final int MIN_FRAGMENTS = 8;

    private final Messenger messenger;
    final int index;
    final Credit credit;
    final OutgoingQueue headers = new OutgoingQueue();
    final OutgoingQueue control = new OutgoingQueue();
    private final OutgoingQueue data = new OutgoingQueue();
    private final ArrayDeque<MessageTransfer> unflushed = new ArrayDeque<>(0);

    /** Null until there is a link. */
    @Nullable
    LinkTraffic traffic;

    private @Nullable Link link;
    private @Nullable DirectAccess directAccess;

    // Null until a pooled message goes that way.
    private @Nullable PieceWriter writer;
    private @Nullable PieceReader reader;

    /** Whether the messenger will pump it. While it is false, every queue is empty. */
    private boolean busy;

    private boolean dead;

    Peer(Messenger messenger, int index, Credit credit) {
        this.messenger = messenger;
        this.index = index;
        this.credit = credit;
    }

    /** {@return the link, or null while it is being made} */
    @Nullable
    Link connect() {
        if (link == null && !dead) {
            link = messenger.network.link(index);
            if (link != null) {
                directAccess = link.directAccess();
                credit.open(link.limits().eagerBytes());
                traffic = new LinkTraffic(index, link.transportName(), messenger.diagnostics);
                messenger.progress.noteEvent();
            } else {
                markBusy();
            }
        }
        return link;
    }

    private Link link() {
        return Objects.requireNonNull(link);
    }

    LinkTraffic traffic() {
        return Objects.requireNonNull(traffic);
    }

    @Nullable
    DirectAccess directAccess() {
        return directAccess;
    }

    PieceWriter writer() {
        if (writer == null) {
            writer = new PieceWriter(this, Objects.requireNonNull(directAccess), messenger);
        }
        return writer;
    }

    PieceReader reader() {
        if (reader == null) {
            reader = new PieceReader(Objects.requireNonNull(directAccess), messenger.incomingRings);
        }
        return reader;
    }

    boolean isFlushed() {
        return link == null || link.isFlushed();
    }

    int fragmentBytes(long messageBytes) {
        LinkLimits limits = link().limits();
        long even = Math.ceilDiv(messageBytes, MIN_FRAGMENTS * Platform.CACHE_LINE_BYTES) * Platform.CACHE_LINE_BYTES;
        return Math.clamp(even, limits.minFragmentBytes(), limits.maxFragmentBytes());
    }

    int maxFrameBytes() {
        return link().limits().maxFrameBytes();
    }

    /**
     * Sends a message as one frame, for which there is credit.
     *
     * @return false if the link has no room now, or the message's memory has been freed
     */
    boolean trySendEagerly(long context, int source, int tag, int stamp, Cursor message) {
        long bytes = message.length();
        Link way = link();
        long frame = way.claim(MatchHeader.BYTES + (int) bytes);
        if (frame == Link.FULL) {
            return false;
        }
        message.pack(frame + MatchHeader.BYTES, bytes);
        MatchHeader.put(frame, context, source, tag, stamp);
        if (!message.isAlive()) {
            return false;
        }
        putOpening(frame, Frame.EAGER);
        way.commit();
        messenger.framesSent++;
        credit.spend(bytes);
        messenger.counters.eagerSends().increment();
        traffic().countEager(bytes);
        return true;
    }

    /** {@return false if the link has no room now, or the message's memory has been freed} */
    boolean trySendFragment(int receiveId, Cursor message, int bytes) {
        long frame = link().claim(Frame.FRAGMENT_HEADER_BYTES + bytes);
        if (frame == Link.FULL) {
            return false;
        }
        message.pack(frame + Frame.FRAGMENT_HEADER_BYTES, bytes);
        // Afterwards, or the copy would wait for this line to come from the receiver's core.
        Fields.putInt(frame + Control.ID, receiveId);
        if (!message.isAlive()) {
            return false;
        }
        putOpening(frame, Frame.FRAGMENT);
        commit();
        return true;
    }

    /** {@return whether a message may be announced now} If not, the receiver is asked for leave. */
    boolean mayAnnounce() {
        if (credit.hasTicket()) {
            return true;
        }
        if (!credit.asking && trySendControl(Frame.REQUEST, MessageTransfer.NO_ID)) {
            credit.asking = true;
            credit.askedAtFrame = messenger.framesSent;
        }
        return false;
    }

    /** An eager message has been consumed. Its credit goes back with the next frame, or alone once there is much. */
    void oweCredit(long payloadBytes) {
        credit.owe(payloadBytes);
        if (credit.isDue()) {
            markBusy();
        }
    }

    /** {@return the address of a frame whose opening word is written, or {@link Link#FULL}} */
    long claim(int kind, int bytes) {
        long frame = link().claim(bytes);
        if (frame != Link.FULL) {
            putOpening(frame, kind);
        }
        return frame;
    }

    private void putOpening(long frame, int kind) {
        putInt(frame, kind | credit.repay() << Frame.KIND_BITS);
    }

    void commit() {
        link().commit();
        messenger.framesSent++;
    }

    boolean trySendControl(int kind, int id) {
        long frame = claim(kind, Control.BYTES);
        if (frame == Link.FULL) {
            return false;
        }
        Fields.putInt(frame + Control.ID, id);
        commit();
        return true;
    }

    boolean isReadyForHeader() {
        return (!busy || headers.isEmpty()) && (link != null || connect() != null);
    }

    void queueHeader(Outgoing send) {
        headers.add(send);
        markBusy();
    }

    void submitControl(Outgoing work) {
        submit(control, work);
    }

    void submitData(Outgoing work) {
        submit(data, work);
    }

    private void submit(OutgoingQueue queue, Outgoing work) {
        if (!(queue.isEmpty() && connect() != null && work.advance(this))) {
            queue.add(work);
            markBusy();
        }
    }

    void closeWhenFlushed(MessageTransfer transfer) {
        unflushed.addLast(transfer);
        markBusy();
    }

    void markBusy() {
        if (!busy) {
            busy = true;
            messenger.pumpLater(this);
        }
    }

    /** Sends what there is room for. {@return whether anything still waits} */
    boolean pump() {
        if (connect() == null) {
            if (dead) {
                busy = false;
                shutOut(new LinkedHashSet<>());
                return false;
            }
            return true;
        }
        closeFlushed();
        control.drain(this);
        if (credit.isDue()) {
            trySendControl(Frame.CREDIT, MessageTransfer.NO_ID);
        }
        headers.drain(this);
        if (writer != null) {
            writer.pump();
        }
        // More data would keep the link from ever being flushed, and those transfers from completing.
        if (unflushed.isEmpty()) {
            data.drain(this);
        }
        busy = !(control.isEmpty() && headers.isEmpty() && data.isEmpty() && unflushed.isEmpty())
                || credit.isDue()
                || (writer != null && writer.hasWork());
        return busy;
    }

    boolean isDead() {
        return dead;
    }

    /** The peer has died. Ends these transfers, and those that wait here. */
    void shutOut(Set<MessageTransfer> lost) {
        dead = true;
        link = null;
        directAccess = null;
        messenger.unexpected.admission.forget(this);
        for (OutgoingQueue queue : List.of(headers, control, data)) {
            queue.addTransfersTo(lost);
            queue.clear();
        }
        lost.addAll(unflushed);
        unflushed.clear();
        messenger.failures().abandon(lost, this);
    }

    private void closeFlushed() {
        if (!unflushed.isEmpty() && link().isFlushed()) {
            for (MessageTransfer transfer = unflushed.pollFirst(); transfer != null; transfer = unflushed.pollFirst()) {
                transfer.close();
            }
        }
    }
}
