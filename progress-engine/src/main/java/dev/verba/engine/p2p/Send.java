package dev.verba.engine.p2p;

import static dev.verba.engine.p2p.Fields.getInt;
import static dev.verba.engine.p2p.Fields.getLong;
import static dev.verba.engine.p2p.Fields.putInt;
import static dev.verba.engine.p2p.Fields.putLong;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.engine.p2p.Frame.Abandon;
import dev.verba.engine.p2p.Frame.Accept;
import dev.verba.engine.p2p.Frame.Announce;
import dev.verba.engine.p2p.Frame.MatchHeader;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.transport.Link;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sending end of one message. Get one from {@link Messenger#newSend}, open its data, address it and start it. */
public final class Send extends MessageTransfer {
    /** After so many fragments the engine polls, so that a long send does not keep it from receiving. */
    private static final int FRAGMENTS_A_TURN = 4;

    private static final Plan BYTES = Type.of(Primitive.BYTE).compile();

    /** What it has to put on the link next. */
    private enum Stage {
        HEADER,
        AWAITING_ANSWER,
        CANCEL,
        AWAITING_CANCEL_ANSWER,
        FRAGMENTS,
        PIECES,
        AWAITING_WRITES,
        WRITE,
        WRITTEN,
        ABANDON,
        NOTHING
    }

    private Stage stage = Stage.NOTHING;

    private int source;
    private int tag;
    private int stamp;

    /** The stamp that it was addressed with, which an escort's label displaces. */
    private int note;

    private boolean synchronous;
    private long announcedAtFrame;
    private long unpushedBytes;
    private int fragmentBytes;
    private int untoldPieces;
    private boolean packsIntoRing;
    private boolean awaitingRelease;

    /** What to tell the receiver in place of the message, or of its rest. */
    private @Nullable Failure excuse;

    /** The receive that waits to overwrite the data, in an {@link Exchange}. */
    @Nullable
    Receive follower;

    Send(Messenger messenger) {
        super(messenger);
    }

    /**
     * Says where the message goes, for every later start.
     *
     * @param source this process's rank, as the receiver will name it
     * @param stamp immediate data: 32 bits that go with the header and take no part in matching. They mean what the user of
     *     the context says. Where an {@link Interposer}'s label takes their place, they go in an announcement.
     * @param synchronous whether to complete only once a receive has matched
     */
    public void address(int peer, long context, int source, int tag, int stamp, boolean synchronous) {
        this.peerIndex = peer;
        this.context = context;
        this.source = source;
        this.tag = tag;
        this.stamp = stamp;
        this.note = stamp;
        this.synchronous = synchronous;
    }

    @Override
    public void start() {
        excuse = null;
        enqueue();
    }

    /** Starts a send that fails its receive, with a failure that this rank has had. It needs no data. */
    public void startFailed(Failure seenByReceiver) {
        excuse = seenByReceiver;
        enqueue();
    }

    private void enqueue() {
        open();
        if (peerIndex <= messenger.carefulUpTo && endsAtOnce()) {
            return;
        }
        if (escort != null) {
            stamp = escort.label();
        }
        Peer peer = messenger.peer(peerIndex);
        messenger.collectCredit(peer, data.length());
        if (!(peer.isReadyForHeader() && sendHeader(peer))) {
            stage = Stage.HEADER;
            peer.queueHeader(outgoing);
        }
    }

    private boolean endsAtOnce() {
        if (peerIndex != Messenger.NOBODY) {
            Failure obstacle = messenger.failures().obstacle(context, peerIndex);
            if (obstacle == null) {
                return false;
            }
            messenger.failures().noteInterruption();
            fail(obstacle);
            releaseFollower();
        }
        close();
        return true;
    }

    /** Starts as the end of a message that the link has taken whole, but has yet to pass on. */
    void startFlushing(Peer peer) {
        open();
        peerIndex = peer.index;
        synchronous = false;
        end(peer);
    }

    @Override
    boolean advance(Peer peer) {
        return switch (stage) {
            case HEADER -> sendHeader(peer);
            case CANCEL -> sendCancel(peer);
            case FRAGMENTS -> sendFragments(peer);
            case PIECES -> sendPieces(peer);
            case WRITE -> write(peer);
            case WRITTEN -> peer.trySendControl(Frame.WRITTEN, peerId) && pushed(peer);
            case ABANDON -> Abandon.trySend(peer, peerId, Objects.requireNonNull(excuse)) && pushed(peer);
            case AWAITING_ANSWER, AWAITING_CANCEL_ANSWER, AWAITING_WRITES, NOTHING ->
                throw new IllegalStateException("a send was queued with nothing to send: " + stage);
        };
    }

    private boolean sendHeader(Peer peer) {
        if (excuse == null && !data.isAlive()) {
            noteClosedBuffer();
        }
        // One that has failed is announced all the same, so that its receive fails too and does not wait for ever.
        if (synchronous
                || excuse != null
                || !peer.credit.allowsEager(data.length())
                || !progress.confinement().allows(data)
                || (escort != null && (note != 0 || isHeld()))) {
            return announce(peer, data.length());
        }
        if (!peer.trySendEagerly(context, source, tag, stamp, data)) {
            return !data.isAlive() && sendHeader(peer);
        }
        end(peer);
        return true;
    }

    private void noteClosedBuffer() {
        fail(Failure.BUFFER_CLOSED);
        excuse = Failure.abandoned(source);
    }

    /**
     * Asks the escort, if any, whether this is to wait for its receive though it need not. The receiver must not learn an
     * address, since {@link #completeFromCopy} moves the data.
     */
    boolean isHeld() {
        Interposer holder = escort;
        return holder != null
                && !mayLend(messenger.peer(peerIndex), data.length())
                && holder.holds(() -> holder.equals(escort) && completeFromCopy());
    }

    boolean isSynchronous() {
        return synchronous;
    }

    /** Goes on from a copy of what it has yet to read. The data is on the heap, so none of it is on loan. */
    void copyRest() {
        long bytes = data.remaining();
        Cursor rest = new Cursor();
        rest.open(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))], bytes, BYTES, true);
        rest.copyFrom(data, bytes);
        data.openRange(rest, 0, bytes);
    }

    /**
     * Completes a send that was announced though it could have gone eagerly, and so is short. A copy awaits the answer.
     *
     * @return false if it is too late or too soon for that
     */
    private boolean completeFromCopy() {
        if (stage != Stage.AWAITING_ANSWER || !progress.confinement().allows(data)) {
            return false;
        }
        Send heir = new Send(messenger);
        int bytes = Math.toIntExact(data.length());
        heir.data.open(new byte[bytes], bytes, BYTES, true);
        heir.data.copyFrom(data, bytes);
        if (!data.isAlive()) {
            return false;
        }
        heir.open();
        heir.peerIndex = peerIndex;
        heir.context = context;
        heir.stage = stage;
        heir.id = id;
        messenger.transfers.replace(id, heir);
        id = NO_ID;
        end(messenger.peer(peerIndex));
        return true;
    }

    private boolean announce(Peer peer, long bytes) {
        if (!peer.mayAnnounce()) {
            return false;
        }
        boolean zeroCopy = excuse == null && follower == null && mayLend(peer, bytes);
        if (zeroCopy
                && !isInSharedArena()
                && Objects.requireNonNull(peer.directAccess()).bytesToRead(bytes) > 0) {
            zeroCopy = register(peer, bytes, false);
        }
        long frame = peer.claim(Frame.ANNOUNCE, Announce.BYTES);
        if (frame == Link.FULL) {
            return false;
        }
        messenger.remember(this);
        MatchHeader.put(frame, context, source, tag, stamp);
        putLong(frame + Announce.MESSAGE_BYTES, bytes);
        putLong(frame + Announce.ADDRESS, registration == null ? 0 : data.rawAddress());
        putLong(frame + Announce.KEY, registration == null ? 0 : registration.key());
        putInt(frame + Announce.SEND_ID, id);
        putInt(frame + Announce.NOTE, note);
        putInt(
                frame + Announce.OFFER,
                excuse != null ? Announce.FAILURE : zeroCopy ? Announce.ZERO_COPY : Announce.FRAGMENTS);
        peer.commit();
        peer.credit.announced();
        announcedAtFrame = messenger.framesSent;
        stage = Stage.AWAITING_ANSWER;
        return true;
    }

    void onAccept(Peer peer, long frame) {
        dropUnsentCancel(peer);
        peerId = getInt(frame + Accept.RECEIVE_ID);
        peerAddress = getLong(frame + Accept.ADDRESS);
        peerRkey = getLong(frame + Accept.KEY);
        unpushedBytes = getLong(frame + Accept.PUSH_BYTES);
        long readBytes = getLong(frame + Accept.READ_BYTES);
        awaitingRelease = readBytes > 0;
        if (stage != Stage.AWAITING_ANSWER && stage != Stage.AWAITING_CANCEL_ANSWER) {
            throw new IllegalStateException("a frame accepts a send that is at the stage " + stage);
        }
        if (unpushedBytes < 0 || unpushedBytes > data.length()) {
            throw new IllegalStateException("a frame asks for " + unpushedBytes + " of " + data.length() + " bytes");
        }
        int pieceBytes = getInt(frame + Accept.PIECE_BYTES);
        if (pieceBytes != 0) {
            if (pieceBytes != SlabRing.pieceBytes(peer.directAccess(), unpushedBytes)) {
                throw new IllegalStateException(
                        "a frame asks for " + unpushedBytes + " bytes in pieces of " + pieceBytes);
            }
            peer.writer().onRoom(getInt(frame + Accept.PIECES_TAKEN));
        }
        peer.credit.answered();
        if (excuse != null) {
            stage = Stage.ABANDON;
        } else if (unpushedBytes == 0) {
            peer.traffic().countAccepted(0, readBytes);
            pushed(peer);
            return;
        } else if (pieceBytes == 0
                && peerAddress != 0
                && mayLend(peer, data.length())
                && register(peer, unpushedBytes, false)) {
            stage = Stage.WRITE;
            messenger.counters.zeroCopySends().increment();
            peer.traffic().countAccepted(0, readBytes + unpushedBytes);
        } else {
            packsIntoRing = pieceBytes != 0
                    && registration == null
                    && peer.writer().ring.tryJoin();
            boolean pooled = pieceBytes != 0 && (registration != null || packsIntoRing);
            stage = pooled ? Stage.PIECES : Stage.FRAGMENTS;
            fragmentBytes = pooled ? pieceBytes : peer.fragmentBytes(unpushedBytes);
            messenger.counters.pipelinedSends().increment();
            peer.traffic().countAccepted(unpushedBytes, readBytes);
        }
        peer.submitData(outgoing);
    }

    void onRelease(Peer peer) {
        dropUnsentCancel(peer);
        awaitingRelease = false;
        // A receiver that reads everything sends no ACCEPT.
        if (stage == Stage.AWAITING_ANSWER || stage == Stage.AWAITING_CANCEL_ANSWER) {
            peer.credit.answered();
            messenger.counters.zeroCopySends().increment();
            peer.traffic().countAccepted(0, data.length());
            end(peer);
        } else if (stage == Stage.NOTHING) {
            end(peer);
        }
    }

    /** {@return whether the data may not be read now} It then has its next turn when it may. */
    private boolean isPutOff(Peer peer) {
        if (progress.confinement().allows(data)) {
            return false;
        }
        progress.confinement().putOff(data, () -> {
            if (!peer.isDead()) {
                peer.submitData(outgoing);
            }
        });
        return true;
    }

    /** A turn packs one piece, so that the peer hears of each as soon as it can. */
    private boolean sendPieces(Peer peer) {
        if (isPutOff(peer)) {
            return true;
        }
        PieceWriter writer = peer.writer();
        for (boolean first = true; writer.hasRoom() && (first || !packsIntoRing); first = false) {
            int bytes = (int) Math.min(fragmentBytes, unpushedBytes);
            if (!writer.add(this, bytes)) {
                if (untoldPieces == 0) {
                    return abandon(peer);
                }
                noteClosedBuffer();
                stage = Stage.AWAITING_WRITES;
                return true;
            }
            untoldPieces++;
            unpushedBytes -= bytes;
            if (follower != null) {
                follower.catchUp();
            }
            if (unpushedBytes == 0) {
                stage = Stage.AWAITING_WRITES;
                return true;
            }
        }
        return false;
    }

    void onPieceTold(Peer peer) {
        if (--untoldPieces > 0 || stage != Stage.AWAITING_WRITES) {
            return;
        }
        if (excuse == null) {
            pushed(peer);
        } else {
            stage = Stage.ABANDON;
            peer.submitData(outgoing);
        }
    }

    private boolean sendFragments(Peer peer) {
        if (isPutOff(peer)) {
            return true;
        }
        // A receive that is held up needs this to go as fast as the link allows.
        for (int turn = 0; turn < FRAGMENTS_A_TURN || (follower != null && follower.isHeldUp()); turn++) {
            int bytes = (int) Math.min(fragmentBytes, unpushedBytes);
            if (!peer.trySendFragment(peerId, data, bytes)) {
                return !data.isAlive() && abandon(peer);
            }
            unpushedBytes -= bytes;
            if (unpushedBytes == 0) {
                return pushed(peer);
            }
            if (follower != null) {
                follower.catchUp();
            }
        }
        return false;
    }

    private boolean write(Peer peer) {
        if (!tryZeroCopy(peer, false, 0, unpushedBytes)) {
            return false;
        }
        stage = Stage.WRITTEN;
        return isZeroCopyPending() || advance(peer);
    }

    private boolean abandon(Peer peer) {
        noteClosedBuffer();
        stage = Stage.ABANDON;
        return advance(peer);
    }

    private boolean pushed(Peer peer) {
        stage = Stage.NOTHING;
        if (!awaitingRelease) {
            end(peer);
        }
        return true;
    }

    private void end(Peer peer) {
        stage = Stage.NOTHING;
        if (packsIntoRing) {
            packsIntoRing = false;
            peer.writer().ring.leave();
        }
        releaseFollower();
        finish(peer);
    }

    private void releaseFollower() {
        Receive waiting = follower;
        if (waiting != null) {
            follower = null;
            waiting.leader = null;
            waiting.catchUp();
        }
    }

    @Override
    void interrupt(Failure why) {
        if (stage == Stage.HEADER || stage == Stage.AWAITING_ANSWER) {
            fail(why);
            cancel();
        }
    }

    @Override
    void abandon(Failure why, Peer gone) {
        super.abandon(why, gone);
        awaitingRelease = false;
        untoldPieces = 0;
        end(gone);
    }

    @Override
    public boolean isHopeless(Departures departures) {
        if (stage == Stage.HEADER) {
            Credit credit = messenger.peer(peerIndex).credit;
            return credit.asking && !credit.hasTicket() && departures.receivesNoMore(peerIndex, credit.askedAtFrame);
        }
        return stage == Stage.AWAITING_ANSWER && departures.receivesNoMore(peerIndex, announcedAtFrame);
    }

    @Override
    public void cancel() {
        if (stage == Stage.HEADER) {
            Peer peer = messenger.peer(peerIndex);
            leave(peer.headers);
            withdraw();
            end(peer);
        } else if (stage == Stage.AWAITING_ANSWER) {
            stage = Stage.CANCEL;
            messenger.peer(peerIndex).submitControl(outgoing);
        }
    }

    private boolean sendCancel(Peer peer) {
        if (!peer.trySendControl(Frame.CANCEL, id)) {
            return false;
        }
        stage = Stage.AWAITING_CANCEL_ANSWER;
        return true;
    }

    private void dropUnsentCancel(Peer peer) {
        if (stage == Stage.CANCEL) {
            leave(peer.control);
            stage = Stage.AWAITING_ANSWER;
        }
    }

    void onCancelled(Peer peer) {
        if (stage != Stage.AWAITING_CANCEL_ANSWER) {
            throw new IllegalStateException("a frame withdraws a send that is at the stage " + stage);
        }
        peer.credit.answered();
        withdraw();
        end(peer);
    }

    @Override
    public void recycle() {
        clear();
        messenger.spareSends.give(this);
    }
}
