package dev.verba.engine.p2p;

import static dev.verba.engine.p2p.SlabRing.SLABS;

import dev.verba.datatype.Cursor;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.transport.DirectAccess;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the pieces of pooled messages into one peer's {@link PieceReader}, from this end's slabs or straight from registered
 * user memory. The peer is told of a piece only when its write has completed: a link that takes over from a failed one does
 * unfinished writes again, and by then the slab must not hold another piece.
 */
final class PieceWriter {
    private static final class Piece {
        @Nullable
        Send send;

        Registration local = Registration.NONE;
        long address;
        int bytes;
    }

    final SlabRing ring;

    private final Peer peer;
    private final Progress progress;
    private final DirectAccess direct;
    private final Piece[] pieces = new Piece[SLABS];
    private final DirectAccess.Completion completion = this::onWritten;

    // How many pieces have reached each stage. They wrap round; only their differences matter.
    private int added;
    private int started;
    private int written;
    private int told;
    private int taken;

    private long untoldBytes;

    PieceWriter(Peer peer, DirectAccess direct, Messenger messenger) {
        progress = messenger.progress;
        this.peer = peer;
        this.direct = direct;
        ring = new SlabRing(messenger.outgoingRings, direct);
        Arrays.setAll(pieces, _ -> new Piece());
    }

    boolean hasRoom() {
        return added - told < SLABS;
    }

    boolean hasWork() {
        return added != told;
    }

    /** Takes a send's next bytes. {@return false if their memory has been freed} */
    boolean add(Send send, int bytes) {
        Piece piece = pieces[added & (SLABS - 1)];
        Cursor data = send.data;
        if (send.registration != null) {
            piece.local = Loans.ofTransport(send.registration);
            piece.address = data.rawAddress();
            data.seek(data.position() + bytes);
        } else {
            piece.local = ring.registration();
            piece.address = ring.address() + ring.offsetOf(added);
            data.pack(piece.address, bytes);
            send.messenger.counters.slabBytes().add(bytes);
            if (!data.isAlive()) {
                return false;
            }
        }
        piece.send = send;
        piece.bytes = bytes;
        added++;
        progress.noteEvent();
        startWrites();
        peer.markBusy();
        return true;
    }

    /** The peer has emptied so many slabs in all. */
    void onRoom(int piecesTaken) {
        taken = piecesTaken;
    }

    private void onWritten() {
        written++;
        progress.noteEvent();
    }

    void pump() {
        while (told != written) {
            Piece piece = pieces[told & (SLABS - 1)];
            Send send = Objects.requireNonNull(piece.send);
            if (!peer.trySendControl(Frame.PIECE, send.peerId)) {
                break;
            }
            piece.send = null;
            untoldBytes -= piece.bytes;
            told++;
            send.onPieceTold(peer);
        }
        startWrites();
    }

    private void startWrites() {
        for (; started != added && started - taken < SLABS; started++) {
            Piece piece = pieces[started & (SLABS - 1)];
            // Word of a piece queues behind the later writes, so no more are started than keep the wire busy.
            if (started != told && untoldBytes + piece.bytes > ring.bytes() / 2) {
                return;
            }
            Send send = Objects.requireNonNull(piece.send);
            long slab = send.peerAddress + ring.offsetOf(started);
            if (!direct.tryWrite(piece.local, piece.address, send.peerRkey, slab, piece.bytes, completion)) {
                return;
            }
            untoldBytes += piece.bytes;
        }
    }
}
