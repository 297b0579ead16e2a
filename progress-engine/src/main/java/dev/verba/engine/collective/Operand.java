package dev.verba.engine.collective;

import dev.verba.datatype.Cursor;
import dev.verba.engine.p2p.WholeBuffer;
import java.util.Arrays;
import java.util.function.Predicate;

/**
 * A call's send or receive buffer. It is one stream, which may be cut into equal blocks, or a ragged row whose blocks
 * each have a place and length of their own.
 */
public final class Operand {
    private static final Cursor[] NO_BLOCKS = {};

    /** Blocks that lie further apart than this many times their length are not worth registering as one. */
    private static final int MOST_SPREAD = 4;

    private final Cursor whole = new Cursor(true);
    /** Kept from call to call. Only the first {@link #raggedBlocks} are in use. */
    private Cursor[] blocks = NO_BLOCKS;

    private boolean ragged;
    private int raggedBlocks;
    /** Negative while the whole is the only block. */
    private long blockBytes = -1;

    Operand() {}

    /** {@return the cursor to open on all the data} A ragged row needs it only if it is also reduced as a vector. */
    public Cursor whole() {
        return whole;
    }

    /** Cuts the whole, which is open, into equal blocks. */
    public void cutInto(int count) {
        blockBytes = count == 0 ? 0 : whole.length() / count;
    }

    /** Makes it a ragged row, whose blocks are then to be opened. */
    public void makeRagged(int count) {
        if (blocks.length < count) {
            int had = blocks.length;
            blocks = Arrays.copyOf(blocks, count);
            for (int i = had; i < count; i++) {
                blocks[i] = new Cursor(true);
            }
        }
        ragged = true;
        raggedBlocks = count;
    }

    /** {@return the cursor of a ragged row's block} */
    public Cursor block(int index) {
        return blocks[index];
    }

    boolean isRagged() {
        return ragged;
    }

    public long blockBytes(int index) {
        if (ragged) {
            return blocks[index].length();
        }
        return blockBytes < 0 ? whole.length() : blockBytes;
    }

    long longestBlockBytes() {
        long longest = ragged ? 0 : blockBytes(0);
        for (int i = 0; i < raggedBlocks; i++) {
            longest = Math.max(longest, blocks[i].length());
        }
        return longest;
    }

    long bytes() {
        long bytes = ragged ? 0 : whole.length();
        for (int i = 0; i < raggedBlocks; i++) {
            bytes += blocks[i].length();
        }
        return bytes;
    }

    /** Opens a cursor on bytes counted from a block's start. In a ragged row they must end within that block. */
    void open(Cursor cursor, int block, long fromByte, long bytes) {
        if (ragged) {
            cursor.openRange(blocks[block], fromByte, bytes);
        } else {
            cursor.openRange(whole, block * blockBytes(block) + fromByte, bytes);
        }
    }

    /** {@return false if no byte belongs to both} */
    boolean mayOverlap(Operand other) {
        if (!ragged && !other.ragged) {
            return whole.mayOverlap(other.whole);
        }
        if (!anyData().sharesBufferWith(other.anyData())) {
            return false;
        }
        for (int i = 0; i < pieces(); i++) {
            for (int j = 0; j < other.pieces(); j++) {
                if (piece(i).mayOverlap(other.piece(j))) {
                    return true;
                }
            }
        }
        return false;
    }

    private int pieces() {
        return ragged ? raggedBlocks : 1;
    }

    private Cursor piece(int index) {
        return ragged ? blocks[index] : whole;
    }

    private Cursor anyData() {
        for (int i = 0; i < raggedBlocks; i++) {
            if (blocks[i].length() > 0) {
                return blocks[i];
            }
        }
        return whole;
    }

    /** {@return whether any of its cursors passes the test} */
    boolean anyCursor(Predicate<Cursor> test) {
        for (int i = 0; i < raggedBlocks; i++) {
            if (test.test(blocks[i])) {
                return true;
            }
        }
        return test.test(whole);
    }

    /** {@return whether the program could free any of it} */
    boolean isLeased() {
        boolean leased = whole.lease() != null;
        for (int i = 0; i < raggedBlocks; i++) {
            leased |= blocks[i].lease() != null;
        }
        return leased;
    }

    /** {@return whether its data lies in one off-heap buffer and fills a good part of a range, which the other now covers} */
    boolean describeTo(WholeBuffer range, boolean receivesAny) {
        Cursor sample = anyData();
        long low = Long.MAX_VALUE;
        long high = 0;
        for (int i = 0; i < pieces(); i++) {
            Cursor piece = piece(i);
            if (piece.length() > 0) {
                piece.rewind();
                if (piece.owner() == null || !piece.sharesBufferWith(sample) || piece.rawAddress() == 0) {
                    return false;
                }
                low = Math.min(low, piece.rawAddress());
                high = Math.max(high, piece.rawAddress() + piece.length());
            }
        }
        range.cover(sample, low, high - low, receivesAny);
        return high - low <= MOST_SPREAD * bytes();
    }

    /** Becomes a packed copy of the original, at that address. */
    void copy(Operand original, long address) {
        whole.openNative(address, original.bytes());
        blockBytes = original.blockBytes;
        if (original.ragged) {
            makeRagged(original.raggedBlocks);
        }
        long offset = 0;
        for (int i = 0; i < pieces(); i++) {
            Cursor piece = original.piece(i);
            piece.seek(0);
            piece.pack(address + offset, piece.length());
            piece(i).openNative(address + offset, piece.length());
            offset += piece.length();
        }
    }

    void close() {
        whole.close();
        for (int i = 0; i < raggedBlocks; i++) {
            blocks[i].close();
        }
        ragged = false;
        raggedBlocks = 0;
        blockBytes = -1;
    }
}
