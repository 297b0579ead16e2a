package dev.verba.engine.p2p;

import static dev.verba.datatype.memory.NativeMemory.putInt;
import static dev.verba.datatype.memory.NativeMemory.putLong;
import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/**
 * The engine's frames, in native byte order. Each opens with a word that holds its kind in the low byte and, above
 * that, credit that its sender gives back. ANNOUNCE is the rendezvous's request to send (RTS), and ACCEPT its clear to send
 * (CTS).
 *
 * <pre>
 * eager:      EAGER →
 * rendezvous: ANNOUNCE →   ← ACCEPT   FRAGMENT → …
 * pooled:     ANNOUNCE →   ← ACCEPT   (write) PIECE → …   ← ROOM …
 * zero-copy:  ANNOUNCE →   ← ACCEPT   (write) WRITTEN →    and/or    (read) ← RELEASE
 * failed:     ANNOUNCE →   ← ACCEPT   FRAGMENT → …   ABANDON →
 * cancelled:  ANNOUNCE →   CANCEL →   ← CANCELLED
 * </pre>
 */
final class Frame {
    /** A {@link MatchHeader}, then the whole payload. */
    static final int EAGER = 1;
    /** An {@link Announce}, the RTS: there is a message, and the receiver is to say how it wants it. */
    static final int ANNOUNCE = 2;
    /** An {@link Accept}, the CTS: the part of the message that the sender is to push. */
    static final int ACCEPT = 3;
    /** A {@link Control} naming the receive, then payload at {@link #FRAGMENT_HEADER_BYTES}. */
    static final int FRAGMENT = 4;
    /** A {@link Control} naming the receive: the pushed part is in place. */
    static final int WRITTEN = 5;
    /** A {@link Control} naming the send: the receiver has read its part. */
    static final int RELEASE = 6;
    /** An {@link Abandon}: the rest will not come, because the send has failed. */
    static final int ABANDON = 7;
    /** A {@link Control} naming the send: withdraw its message if it is still unmatched. */
    static final int CANCEL = 8;
    /** A {@link Control} naming the send that was withdrawn. */
    static final int CANCELLED = 9;
    /** A {@link Control} that carries only credit. */
    static final int CREDIT = 10;

    /** A {@link Control}: its sender wants a LEAVING once this rank has reached Finalize. */
    static final int ASK = 11;

    /** A {@link Control} with the number of transfers that are still pending: no more messages will follow. */
    static final int LEAVING = 12;

    /** A {@link Control}: the job is about to be ended, so this rank's {@link Closes} are to wait no longer. */
    static final int GIVE_WAY = 13;

    /** A {@link Control} on its way round the ring to rank 0, which is to send the token. */
    static final int LAP_WANTED = 14;

    /** A {@link Control} with the token of {@link Standstill}. */
    static final int TOKEN = 15;

    /** A {@link Control}: its sender has no ticket left for an announcement. */
    static final int REQUEST = 16;

    /** A {@link Control} that gives {@link Credit#TICKETS} of them. */
    static final int GRANT = 17;

    /** A {@link Control} naming the receive: its next piece is in the link's next slab. */
    static final int PIECE = 18;

    /** A {@link Control} with the number of pieces that have been taken out of the link's slabs. */
    static final int ROOM = 19;

    static final int KIND_BITS = 8;
    static final int KIND_MASK = (1 << KIND_BITS) - 1;
    static final int MAX_CREDIT = -1 >>> KIND_BITS;

    /** A whole cache line, so that the payload of an aligned frame is aligned too. */
    static final int FRAGMENT_HEADER_BYTES = LinkLimits.HEADER_BYTES;

    private Frame() {}

    /** {@return the length of that kind's header} */
    static int leastBytes(int kind) {
        return switch (kind) {
            case EAGER -> MatchHeader.BYTES;
            case ANNOUNCE -> Announce.BYTES;
            case ACCEPT -> Accept.BYTES;
            case ABANDON -> Abandon.BYTES;
            case FRAGMENT -> FRAGMENT_HEADER_BYTES;
            default -> Control.BYTES;
        };
    }

    static final class Control {
        static final StructLayout LAYOUT = structLayout(JAVA_INT.withName("opening"), JAVA_INT.withName("id"));
        static final int BYTES = (int) LAYOUT.byteSize();
        static final long ID = offset(LAYOUT, "id");

        private Control() {}
    }

    static final class MatchHeader {
        static final StructLayout LAYOUT = structLayout(
                JAVA_INT.withName("opening"),
                JAVA_INT.withName("source"),
                JAVA_LONG.withName("context"),
                JAVA_INT.withName("tag"),
                JAVA_INT.withName("stamp"));
        static final int BYTES = (int) LAYOUT.byteSize();
        static final long SOURCE = offset(LAYOUT, "source");
        static final long CONTEXT = offset(LAYOUT, "context");
        static final long TAG = offset(LAYOUT, "tag");
        static final long STAMP = offset(LAYOUT, "stamp");

        private MatchHeader() {}

        static void put(long frame, long context, int source, int tag, int stamp) {
            putInt(frame + SOURCE, source);
            putLong(frame + CONTEXT, context);
            putInt(frame + TAG, tag);
            putInt(frame + STAMP, stamp);
        }
    }

    /** Its address is 0 unless the receiver may read the message there. */
    static final class Announce {
        static final StructLayout LAYOUT = structLayout(
                MatchHeader.LAYOUT,
                JAVA_LONG.withName("messageBytes"),
                JAVA_LONG.withName("address"),
                JAVA_LONG.withName("key"),
                JAVA_INT.withName("sendId"),
                JAVA_INT.withName("offer"),
                JAVA_INT.withName("note"));
        static final int BYTES = (int) LAYOUT.byteSize();
        static final long MESSAGE_BYTES = offset(LAYOUT, "messageBytes");
        static final long ADDRESS = offset(LAYOUT, "address");
        static final long KEY = offset(LAYOUT, "key");
        static final long SEND_ID = offset(LAYOUT, "sendId");
        static final long OFFER = offset(LAYOUT, "offer");
        static final long NOTE = offset(LAYOUT, "note");

        // What the sender offers: fragments only, zero-copy too, or just the reason why it has failed.
        static final int FRAGMENTS = 0;
        static final int ZERO_COPY = 1;
        static final int FAILURE = 2;

        private Announce() {}
    }

    /** Its address is 0 to ask for fragments, and a {@link SlabRing}'s if it has a length for pieces. If it has bytes to read, a RELEASE follows. */
    static final class Accept {
        static final StructLayout LAYOUT = structLayout(
                Control.LAYOUT,
                JAVA_LONG.withName("pushBytes"),
                JAVA_LONG.withName("readBytes"),
                JAVA_LONG.withName("address"),
                JAVA_LONG.withName("key"),
                JAVA_INT.withName("receiveId"),
                JAVA_INT.withName("pieceBytes"),
                JAVA_INT.withName("piecesTaken"));
        static final int BYTES = (int) LAYOUT.byteSize();
        static final long PUSH_BYTES = offset(LAYOUT, "pushBytes");
        static final long READ_BYTES = offset(LAYOUT, "readBytes");
        static final long ADDRESS = offset(LAYOUT, "address");
        static final long KEY = offset(LAYOUT, "key");
        static final long RECEIVE_ID = offset(LAYOUT, "receiveId");
        static final long PIECE_BYTES = offset(LAYOUT, "pieceBytes");
        static final long PIECES_TAKEN = offset(LAYOUT, "piecesTaken");

        private Accept() {}
    }

    /** It names the receive. The failure's text follows, in UTF-8, cut to what the link carries. */
    static final class Abandon {
        static final StructLayout LAYOUT = structLayout(Control.LAYOUT, JAVA_INT.withName("kind"));
        static final int BYTES = (int) LAYOUT.byteSize();
        static final long KIND = offset(LAYOUT, "kind");
        private static final int MAX_BYTES = 1024;

        private Abandon() {}

        static boolean trySend(Peer peer, int receiveId, Failure failure) {
            byte[] text = failure.text().getBytes(UTF_8);
            int textBytes = Math.min(text.length, Math.min(MAX_BYTES, peer.maxFrameBytes()) - BYTES);
            long frame = peer.claim(ABANDON, BYTES + textBytes);
            if (frame == Link.FULL) {
                return false;
            }
            Fields.putInt(frame + Control.ID, receiveId);
            Fields.putInt(frame + KIND, failure.kind().ordinal());
            MemorySegment.copy(text, 0, NativeMemory.ALL, JAVA_BYTE, frame + BYTES, textBytes);
            peer.commit();
            return true;
        }

        static Failure read(long frame, int bytes) {
            int kind = Fields.getInt(frame + KIND);
            if (kind < 0 || kind >= Failure.Kind.values().length) {
                throw new IllegalStateException("a frame tells of a failure of the unknown kind " + kind);
            }
            byte[] text = NativeMemory.ALL.asSlice(frame + BYTES, bytes - BYTES).toArray(JAVA_BYTE);
            return new Failure(Failure.Kind.values()[kind], new String(text, UTF_8), null, true);
        }
    }

    private static long offset(StructLayout layout, String field) {
        return layout.byteOffset(groupElement(field));
    }
}
