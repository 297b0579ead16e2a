package dev.verba.engine.p2p;

import static dev.verba.datatype.memory.NativeMemory.getInt;
import static dev.verba.datatype.memory.NativeMemory.getLong;

import dev.verba.engine.p2p.Frame.Announce;
import dev.verba.engine.p2p.Frame.Control;
import dev.verba.engine.p2p.Frame.MatchHeader;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;

/** Hands each arriving frame to the transfer that it matches or names. */
final class Dispatcher implements FrameSink {
    private final Messenger messenger;

    Dispatcher(Messenger messenger) {
        this.messenger = messenger;
    }

    @Override
    public void onFrame(int from, long frame, int bytes) {
        Peer peer = messenger.peer(from);
        int opening = getInt(frame);
        messenger.framesReceived++;
        peer.credit.regain(opening >>> Frame.KIND_BITS);
        int kind = opening & Frame.KIND_MASK;
        if (kind == Frame.EAGER && bytes >= MatchHeader.BYTES) {
            onEager(peer, from, frame, bytes - MatchHeader.BYTES);
        } else {
            onOther(kind, peer, from, frame, bytes);
        }
    }

    private void onEager(Peer peer, int from, long frame, int payloadBytes) {
        int source = getInt(frame + MatchHeader.SOURCE);
        int tag = getInt(frame + MatchHeader.TAG);
        long payload = frame + MatchHeader.BYTES;
        long context = getLong(frame + MatchHeader.CONTEXT);
        int stamp = getInt(frame + MatchHeader.STAMP);
        Receive receive = messenger.posted.take(context, source, tag);
        if (receive != null) {
            receive.onEager(peer, source, tag, stamp, payload, payloadBytes);
        } else if (messenger.awaited.offer(context, source, tag, stamp, payload, payloadBytes)) {
            peer.oweCredit(payloadBytes);
        } else {
            keepEager(from, frame, payloadBytes);
        }
    }

    private void keepEager(int from, long frame, int payloadBytes) {
        Arrival message = arrival(from, frame, payloadBytes, MessageTransfer.NO_ID);
        messenger.unexpected.keepPayload(message, frame + MatchHeader.BYTES, payloadBytes);
        keep(message);
    }

    private void onOther(int kind, Peer peer, int from, long frame, int bytes) {
        if (bytes < Frame.leastBytes(kind)) {
            throw new IllegalStateException("a frame of kind " + kind + " has only " + bytes + " bytes");
        }
        switch (kind) {
            case Frame.ANNOUNCE -> onAnnounce(peer, from, frame);
            case Frame.ACCEPT -> named(Send.class, from, frame).onAccept(peer, frame);
            case Frame.FRAGMENT ->
                named(Receive.class, from, frame)
                        .onFragment(peer, frame + Frame.FRAGMENT_HEADER_BYTES, bytes - Frame.FRAGMENT_HEADER_BYTES);
            case Frame.PIECE -> named(Receive.class, from, frame).onPiece(peer);
            case Frame.ROOM -> peer.writer().onRoom(Fields.getInt(frame + Control.ID));
            case Frame.WRITTEN -> named(Receive.class, from, frame).onWritten(peer);
            case Frame.RELEASE -> named(Send.class, from, frame).onRelease(peer);
            case Frame.ABANDON -> named(Receive.class, from, frame).onAbandon(peer, Frame.Abandon.read(frame, bytes));
            case Frame.CANCEL -> onCancel(peer, frame);
            case Frame.CANCELLED -> named(Send.class, from, frame).onCancelled(peer);
            case Frame.ASK -> messenger.departures().onAsk(peer);
            case Frame.LEAVING -> messenger.departures().onLeaving(from, Fields.getInt(frame + Control.ID));
            case Frame.GIVE_WAY -> messenger.closes().onGiveWay();
            case Frame.LAP_WANTED -> messenger.standstill().onLapWanted();
            case Frame.TOKEN -> messenger.standstill().onToken(Fields.getInt(frame + Control.ID));
            case Frame.REQUEST -> messenger.unexpected.admission.onRequest(peer);
            case Frame.GRANT -> peer.credit.granted();
            case Frame.CREDIT -> {}
            default -> throw new IllegalStateException("a frame is of the unknown kind " + kind);
        }
    }

    private <T extends MessageTransfer> T named(Class<T> end, int from, long frame) {
        return messenger.transfers.get(Fields.getInt(frame + Control.ID), from, end);
    }

    private void onAnnounce(Peer peer, int from, long frame) {
        Arrival message = arrival(
                from, frame, Fields.getLong(frame + Announce.MESSAGE_BYTES), Fields.getInt(frame + Announce.SEND_ID));
        if (message.bytes < 0 || message.sendId < 0) {
            throw new IllegalStateException("a frame announces " + message.bytes + " bytes of send " + message.sendId);
        }
        message.address = Fields.getLong(frame + Announce.ADDRESS);
        message.key = Fields.getLong(frame + Announce.KEY);
        message.offer = Fields.getInt(frame + Announce.OFFER);
        message.note = Fields.getInt(frame + Announce.NOTE);
        Receive receive = messenger.posted.take(message.context, message.source, message.tag);
        if (receive != null) {
            receive.onAnnounce(peer, message);
            messenger.unexpected.recycle(message);
        } else {
            keep(message);
        }
    }

    /** If the message has been matched, the answer to its announcement tells the sender so. */
    private void onCancel(Peer peer, long frame) {
        int sendId = Fields.getInt(frame + Control.ID);
        if (messenger.unexpected.withdraw(peer.index, sendId)) {
            peer.submitControl(to -> to.trySendControl(Frame.CANCELLED, sendId));
        }
    }

    private Arrival arrival(int from, long frame, long messageBytes, int sendId) {
        Arrival message = messenger.unexpected.newArrival();
        message.peer = from;
        message.context = Fields.getLong(frame + MatchHeader.CONTEXT);
        message.source = Fields.getInt(frame + MatchHeader.SOURCE);
        message.tag = Fields.getInt(frame + MatchHeader.TAG);
        message.stamp = Fields.getInt(frame + MatchHeader.STAMP);
        message.bytes = messageBytes;
        message.sendId = sendId;
        return message;
    }

    private void keep(Arrival message) {
        messenger.awaited.onKept(message);
        if (message.context == Notices.CONTEXT) {
            messenger.notices().take(message);
            return;
        }
        // The sender of an announcement withdraws it when it hears of the cut. To take it would make its send succeed.
        if (messenger.unexpected.isRetired(message.context)
                || (messenger.carefulUpTo != Messenger.NOBODY
                        && message.isEager()
                        && messenger.failures().cutOf(message.context) != null)) {
            messenger.drop(message);
            return;
        }
        messenger.unexpected.add(message);
        messenger.counters.unexpectedMessages().increment();
        messenger.progress.noteEvent();
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        messenger.trouble.linkFailed(peer, failure);
    }
}
