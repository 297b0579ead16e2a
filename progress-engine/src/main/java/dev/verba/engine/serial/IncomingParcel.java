package dev.verba.engine.serial;

import dev.verba.datatype.storage.Chain;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A receive's buffer for a parcel of any size. It makes each array as the message reaches it, so an object is one message,
 * whose receive can be posted before anything is known of it. Bytes must come in order, as they do in a message. What is no
 * parcel, or is too large, is passed over.
 */
public final class IncomingParcel extends Chain {
    static final long MAX_BYTES = 1L << 50;

    private static final int HEADER = -2;
    private static final int HEAD = -1;

    private final long sizeLimitBytes;
    private byte[] head = new byte[Parcel.HEADER_BYTES];
    private Object[] arrays = {};

    /** The array that is being filled. Null once no more is wanted. */
    private @Nullable Object piece = head;

    private int index = HEADER;
    private long pieceBytes = Parcel.HEADER_BYTES;
    private long filledBytes;
    private boolean isWhole;
    private boolean heapWasFull;

    IncomingParcel(long sizeLimitBytes) {
        this.sizeLimitBytes = sizeLimitBytes;
    }

    @Override
    public long bytes() {
        return MAX_BYTES;
    }

    @Override
    protected void move(boolean packing, long offset, long packed, long bytes) {
        for (long done = 0; !packing && done < bytes && piece != null; ) {
            long part = Math.min(bytes - done, pieceBytes - filledBytes);
            moveWithin(piece, false, filledBytes, packed + done, part);
            done += part;
            filledBytes += part;
            while (piece != null && filledBytes == pieceBytes) {
                advance();
            }
        }
    }

    private void advance() {
        try {
            piece = nextPiece();
        } catch (OutOfMemoryError _) {
            // Only this buffer has changed, so the engine can go on.
            piece = null;
            arrays = new Object[0];
            heapWasFull = true;
        }
        pieceBytes = piece == null ? 0 : bytesOf(piece);
        filledBytes = index == HEAD ? Parcel.HEADER_BYTES : 0;
    }

    private @Nullable Object nextPiece() {
        index++;
        if (index == HEAD) {
            int headBytes = Parcel.headBytesIn(head);
            if (headBytes < 0 || Parcel.allBytesIn(head) > sizeLimitBytes) {
                return null;
            }
            head = Arrays.copyOf(head, headBytes);
            return head;
        }
        if (index == 0) {
            if (!Parcel.hasSoundTable(head)) {
                return null;
            }
            arrays = Parcel.newLargeArrays(head);
        }
        if (index == arrays.length) {
            isWhole = true;
            return null;
        }
        return Parcel.fill(arrays, head, index);
    }

    /** {@return what a completed receive of so many bytes has brought} Throws {@link ObjectException} if no parcel. */
    public Parcel parcel(int sender, long receivedBytes) {
        if (receivedBytes > sizeLimitBytes) {
            throw ObjectException.tooLarge(sender, receivedBytes, sizeLimitBytes);
        }
        if (heapWasFull) {
            throw ObjectException.from(
                    sender, "has " + receivedBytes + " bytes, for which the heap has no room. Raise -Xmx.", null);
        }
        if (!isWhole || receivedBytes != Parcel.allBytesIn(head)) {
            throw ObjectException.noObject(sender);
        }
        return new Parcel(head, arrays);
    }
}
