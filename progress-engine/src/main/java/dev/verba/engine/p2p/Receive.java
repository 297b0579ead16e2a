package dev.verba.engine.p2p;

import static dev.verba.engine.p2p.Fields.putInt;
import static dev.verba.engine.p2p.Fields.putLong;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.p2p.Frame.Accept;
import dev.verba.engine.p2p.Frame.Announce;
import dev.verba.engine.p2p.Frame.Control;
import dev.verba.engine.progress.Confinement;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Receipt;
import dev.verba.engine.transport.Link;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of one message. Get one from {@link Messenger#newReceive}, open its data, address it and start it.
 * It takes at most its capacity and always answers the sender, so truncation is its error alone.
 */
public final class Receive extends MessageTransfer implements Receipt {
    /** What it has to put on the link next. */
    private enum Stage {
        AWAITING_MATCH,
        PLAN,
        ACCEPT,
        READ,
        RELEASE,
        NOTHING
    }

    final MatchIndex.Entry<Receive> entry = new MatchIndex.Entry<>(this);

    /** Orders posted receives whose patterns differ. */
    long sequence;

    @Nullable
    Receive nextInLine;

    private Stage stage = Stage.NOTHING;

    private int wantedSource;
    private int wantedTag;
    private int expectedPeer;
    private @Nullable Wildcard wildcardPeers;
    private @Nullable FragmentReducer combiner;
    private boolean combining;

    private int source;
    private int tag;
    private int stamp;
    private int note;
    private long receivedBytes;
    private long unarrivedBytes;
    private long readBytes;
    private int offer;

    /** Not 0 while it uses its peer's {@link PieceReader}. */
    private int pieceBytes;

    /** Copies of what has arrived while it could not be stored, for {@link Confinement} or the leader. Null if none. */
    private @Nullable ArrayDeque<Piece> unstored;

    /** Whether {@link Confinement} will call back. */
    private boolean putOff;

    /** The send that has yet to read some of the data, in an {@link Exchange}. */
    @Nullable
    Send leader;

    private record Piece(Slab slab, int bytes) {}

    Receive(Messenger messenger) {
        super(messenger);
    }

    /** Says which messages match, for every later start. Source and tag may be {@link Messenger#ANY}. */
    public void address(long context, int source, int tag) {
        address(context, source, tag, Departures.UNKNOWN);
    }

    /** The same, naming the source's peer too, so that a wait for one that is leaving can be recognised. */
    public void address(long context, int source, int tag, int peer) {
        this.expectedPeer = peer;
        this.context = context;
        this.wantedSource = source;
        this.wantedTag = tag;
    }

    /** Names the peers that the wildcard source of the last {@link #address} stands for. */
    public void expectAnyOf(Wildcard peers) {
        wildcardPeers = peers;
    }

    /**
     * Makes the data the result of combining the message with local operands, straight out of each arriving frame.
     *
     * @return the cursor to open on those operands
     */
    public Cursor combineWith(Reduction reduction, boolean incomingIsLeft) {
        if (combiner == null) {
            combiner = new FragmentReducer(messenger.scratch());
        }
        combining = true;
        return combiner.prepare(reduction, incomingIsLeft);
    }

    @Override
    public void start() {
        if (wantedSource <= messenger.carefulUpTo && endsAtOnce()) {
            return;
        }
        Arrival waiting = messenger.unexpected.take(context, wantedSource, wantedTag);
        if (waiting != null) {
            start(waiting);
        } else {
            open();
            stage = Stage.AWAITING_MATCH;
            messenger.posted.add(this);
        }
    }

    /** What a dead rank had sent can still be received. */
    private boolean endsAtOnce() {
        if (wantedSource == Messenger.NOBODY) {
            open();
            closeEmpty(Messenger.NOBODY);
            return true;
        }
        Casualties failures = messenger.failures();
        Failure obstacle = failures.cutOf(context);
        if (obstacle == null && messenger.peek(context, wantedSource, wantedTag) == null) {
            obstacle = failures.isDead(expectedPeer) ? failures.deathOf(expectedPeer) : blockingImpediment();
        }
        if (obstacle != null) {
            failures.noteInterruption();
            open();
            fail(obstacle);
            closeEmpty(Messenger.ANY);
        }
        return obstacle != null;
    }

    /** A blocking call cannot leave its receive pending, so a death that it may have been waiting for fails it. */
    private @Nullable Failure blockingImpediment() {
        return isAttended() && wildcardPeers != null ? wildcardPeers.unacknowledgedDeath() : null;
    }

    @Override
    public @Nullable Failure impediment() {
        return isUnmatched() && wildcardPeers != null ? wildcardPeers.unacknowledgedDeath() : null;
    }

    @Override
    boolean needs(int peer) {
        return isUnmatched() ? expectedPeer == peer || blockingImpediment() != null : super.needs(peer);
    }

    @Override
    void interrupt(Failure why) {
        if (isUnmatched()) {
            fail(why);
            cancel();
        }
    }

    @Override
    void abandon(Failure why, Peer gone) {
        if (isUnmatched()) {
            interrupt(Objects.requireNonNullElse(blockingImpediment(), why));
            return;
        }
        super.abandon(why, gone);
        stage = Stage.NOTHING;
        onAbandon(gone, why);
    }

    void enter(MatchIndex<Receive> index) {
        index.add(entry, context, wantedSource, wantedTag);
    }

    boolean wants(long messageContext, int messageSource, int messageTag) {
        return context == messageContext
                && (wantedTag == messageTag || wantedTag == Messenger.ANY)
                && (wantedSource == messageSource || wantedSource == Messenger.ANY);
    }

    /** Receives a message that has been taken out of matching. */
    public void start(Arrival message) {
        open();
        Peer peer = messenger.peer(message.peer);
        if (message.isEager()) {
            onEager(peer, message.source, message.tag, message.stamp, message.payloadAddress(), message.bytes);
        } else {
            onAnnounce(peer, message);
        }
        messenger.unexpected.recycle(message);
    }

    @Override
    public int source() {
        return source;
    }

    @Override
    public int tag() {
        return tag;
    }

    public int stamp() {
        return stamp;
    }

    @Override
    public int note() {
        return note;
    }

    @Override
    public long receivedBytes() {
        return receivedBytes;
    }

    void onEager(Peer peer, int source, int tag, int stamp, long payload, long bytes) {
        matched(peer, source, tag, stamp);
        note = stamp;
        measure(bytes);
        peer.oweCredit(bytes);
        stage = Stage.NOTHING;
        if (take(payload, (int) receivedBytes)) {
            close();
        } else {
            peerIndex = peer.index;
            unarrivedBytes = 0;
            offer = Announce.FRAGMENTS;
        }
    }

    void onAnnounce(Peer peer, Arrival message) {
        matched(peer, message.source, message.tag, message.stamp);
        note = message.note;
        offer = message.offer;
        if (offer == Announce.FAILURE) {
            receivedBytes = 0;
        } else {
            measure(message.bytes);
        }
        peerIndex = message.peer;
        peerId = message.sendId;
        peerAddress = message.address;
        peerRkey = message.key;
        stage = Stage.PLAN;
        peer.submitControl(outgoing);
    }

    private void matched(Peer peer, int source, int tag, int stamp) {
        if (escort != null) {
            escort.matched(peer.index, stamp);
        }
        this.source = source;
        this.tag = tag;
        this.stamp = stamp;
    }

    private void measure(long messageBytes) {
        long capacity = data.length();
        receivedBytes = Math.min(messageBytes, capacity);
        if (messageBytes > capacity) {
            fail(Failure.truncated(source, messageBytes, capacity));
        } else if (combining && messageBytes < capacity) {
            fail(Failure.tooShort(source, messageBytes, capacity));
        }
    }

    @Override
    boolean advance(Peer peer) {
        return switch (stage) {
            case PLAN -> plan(peer);
            case ACCEPT -> accept(peer);
            case READ -> read(peer);
            case RELEASE -> peer.trySendControl(Frame.RELEASE, peerId) && answered(peer);
            case AWAITING_MATCH, NOTHING ->
                throw new IllegalStateException("a receive was queued with nothing to send: " + stage);
        };
    }

    /** Picks the protocol: the sender pushes the front of the message, and this end may read the rest. */
    private boolean plan(Peer peer) {
        boolean zeroCopy = offer == Announce.ZERO_COPY
                && !combining
                && leader == null
                && failure() == null
                && mayLend(peer, receivedBytes)
                && register(peer, receivedBytes, true);
        if (!zeroCopy || peerAddress == 0) {
            readBytes = 0;
        } else {
            // A peer that has a message of ours to take has no core to spare for this one.
            readBytes = isInSharedArena() || peer.credit.awaitsAnswer()
                    ? receivedBytes
                    : Objects.requireNonNull(peer.directAccess()).bytesToRead(receivedBytes);
        }
        unarrivedBytes = receivedBytes - readBytes;
        int wanted = zeroCopy ? 0 : SlabRing.pieceBytes(peer.directAccess(), receivedBytes);
        pieceBytes = wanted > 0 && peer.reader().ring.tryJoin() ? wanted : 0;
        stage = readBytes > 0 && unarrivedBytes == 0 ? Stage.READ : Stage.ACCEPT;
        return advance(peer);
    }

    private boolean accept(Peer peer) {
        long frame = peer.claim(Frame.ACCEPT, Accept.BYTES);
        if (frame == Link.FULL) {
            return false;
        }
        messenger.remember(this);
        putInt(frame + Control.ID, peerId);
        putLong(frame + Accept.PUSH_BYTES, unarrivedBytes);
        putLong(frame + Accept.READ_BYTES, readBytes);
        if (pieceBytes == 0) {
            putLong(frame + Accept.ADDRESS, registration == null ? 0 : data.rawAddress());
            putLong(frame + Accept.KEY, registration == null ? 0 : registration.key());
        } else {
            PieceReader reader = peer.reader();
            putLong(frame + Accept.ADDRESS, reader.ring.address());
            putLong(frame + Accept.KEY, reader.ring.registration().key());
            putInt(frame + Accept.PIECES_TAKEN, reader.taken());
        }
        putInt(frame + Accept.PIECE_BYTES, pieceBytes);
        putInt(frame + Accept.RECEIVE_ID, id);
        peer.commit();
        if (readBytes == 0) {
            return answered(peer);
        }
        stage = Stage.READ;
        return read(peer);
    }

    private boolean read(Peer peer) {
        if (!tryZeroCopy(peer, true, receivedBytes - readBytes, readBytes)) {
            return false;
        }
        stage = Stage.RELEASE;
        return isZeroCopyPending() || advance(peer);
    }

    private boolean answered(Peer peer) {
        stage = Stage.NOTHING;
        finishIfWhole(peer);
        return true;
    }

    void onFragment(Peer peer, long payload, int bytes) {
        if (bytes > unarrivedBytes) {
            throw new IllegalStateException("a fragment of " + bytes + " bytes came with " + unarrivedBytes + " due");
        }
        take(payload, bytes);
        unarrivedBytes -= bytes;
        finishIfWhole(peer);
    }

    void onPiece(Peer peer) {
        int bytes = (int) Math.min(pieceBytes, unarrivedBytes);
        if (bytes == 0) {
            throw new IllegalStateException("a piece came with none due");
        }
        PieceReader reader = peer.reader();
        take(reader.nextAddress(), bytes);
        unarrivedBytes -= bytes;
        reader.advancePast(peer, Math.ceilDiv(unarrivedBytes, pieceBytes));
        finishIfWhole(peer);
    }

    void onWritten(Peer peer) {
        unarrivedBytes = 0;
        finishIfWhole(peer);
    }

    void onAbandon(Peer peer, Failure excuse) {
        fail(excuse);
        offer = Announce.FRAGMENTS;
        onWritten(peer);
    }

    private void finishIfWhole(Peer peer) {
        if (unarrivedBytes == 0 && stage == Stage.NOTHING && offer != Announce.FAILURE && unstored == null) {
            if (!data.isAlive()) {
                fail(Failure.BUFFER_CLOSED);
            }
            if (pieceBytes != 0) {
                pieceBytes = 0;
                peer.reader().ring.leave();
            }
            finish(peer);
        }
    }

    /** {@return whether the bytes have been stored, and not put aside} */
    private boolean take(long payload, int bytes) {
        if (unstored == null) {
            if (mayStore(bytes)) {
                store(payload, bytes);
                return true;
            }
            unstored = new ArrayDeque<>();
        }
        Slab slab = Objects.requireNonNull(messenger.scratch().tryTake(bytes));
        NativeMemory.copy(payload, slab.address(), bytes);
        unstored.addLast(new Piece(slab, bytes));
        return false;
    }

    /** If not, {@link #catchUp} will be called when that may have changed. */
    private boolean mayStore(int bytes) {
        Cursor confined = confinedCursor();
        if (confined != null) {
            putOff(confined);
            return false;
        }
        return leader == null || (data.position() + bytes <= leader.data.position() && data.coincidesWith(leader.data));
    }

    private void putOff(Cursor confined) {
        putOff = true;
        progress.confinement().putOff(confined, () -> {
            putOff = false;
            catchUp();
        });
    }

    boolean isHeldUp() {
        return unstored != null;
    }

    /** {@return a cursor that may not be moved now, or null} */
    private @Nullable Cursor confinedCursor() {
        Confinement confinement = progress.confinement();
        if (!confinement.allows(data)) {
            return data;
        }
        return combining && combiner != null && !confinement.allows(combiner.local) ? combiner.local : null;
    }

    /** Stores as much as it now may of what was put aside. */
    void catchUp() {
        ArrayDeque<Piece> pieces = unstored;
        if (pieces == null || putOff) {
            return;
        }
        while (!pieces.isEmpty()) {
            if (!mayStore(pieces.getFirst().bytes)) {
                return;
            }
            Piece piece = pieces.removeFirst();
            store(piece.slab.address(), piece.bytes);
            messenger.scratch().release(piece.slab);
        }
        unstored = null;
        finishIfWhole(messenger.peer(peerIndex));
    }

    private void store(long payload, long bytes) {
        if (!combining) {
            data.unpack(payload, bytes);
        } else if (failure() == null) {
            Failure failure = Objects.requireNonNull(combiner).combine(payload, bytes, data);
            if (failure != null) {
                fail(failure);
            }
        }
        if (!data.isAlive()) {
            fail(Failure.BUFFER_CLOSED);
        }
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return isUnmatched()
                && ((expectedPeer == Messenger.ANY && wildcardPeers != null)
                        ? departures.noneSendsMore(wildcardPeers)
                        : departures.sendsNoMore(expectedPeer));
    }

    boolean isUnmatched() {
        return stage == Stage.AWAITING_MATCH;
    }

    @Override
    public void cancel() {
        if (stage == Stage.AWAITING_MATCH) {
            messenger.posted.remove(this);
            withdraw();
            closeEmpty(Messenger.ANY);
        }
    }

    private void closeEmpty(int reportedSource) {
        stage = Stage.NOTHING;
        source = reportedSource;
        tag = Messenger.ANY;
        note = 0;
        receivedBytes = 0;
        close();
    }

    @Override
    public void recycle() {
        clear();
        if (wildcardPeers != null) {
            wildcardPeers = null;
        }
        if (combining) {
            combining = false;
            Objects.requireNonNull(combiner).release();
        }
        messenger.spareReceives.give(this);
    }
}
