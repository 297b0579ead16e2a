package dev.verba.transport.shm;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Platform;
import dev.verba.engine.transport.LinkLimits;

/**
 * The shape of a queue of frames in shared memory, and the arithmetic on which its writers and its reader agree.
 *
 * <pre>
 * | tail | head, pins | cells: a word, then a short frame | pool: long frames, in the order of their cells |
 * </pre>
 *
 * A cell's word shares a cache line with a short frame, so a small message costs one transfer between cores. The word
 * holds a sequence number, so the reader never writes to a cell. A position is a count of cells and a count of pool
 * bytes, both modulo 2³², in one long.
 *
 * <pre>
 * a word, in bits: | 17: the frame's length | 15: the pool's count after it, in lines | 16: writer | 16: sequence |
 * </pre>
 */
final class Queue {
    static final int MAX_FRAGMENT_BYTES = 32 << 10;
    static final int MAX_FRAME_BYTES = LinkLimits.HEADER_BYTES + MAX_FRAGMENT_BYTES;

    /** Two cache lines, because processors fetch them in pairs. */
    static final int CELL_BYTES = 128;

    static final int CELLS = 512;
    static final int POOL_BYTES = 256 << 10;
    static final int MAX_SHORT_FRAME_BYTES = CELL_BYTES - Long.BYTES;

    /** The position up to which writers have claimed. Used only where there are several. */
    static final long TAIL = 0;

    /** Not 0 while a lane's writer has no use for {@link Wiping}. */
    static final long UNWIPED = TAIL + Long.BYTES;

    /** The position up to which the reader has finished. */
    static final long HEAD = CELL_BYTES;

    // See Pins. They lie beside the head, which a writer to the inbox loads anyway.
    static final long PINNED_BLOCKS = HEAD + Long.BYTES;
    static final long PINNED_CELLS = HEAD + CELL_BYTES - CELLS / Byte.SIZE;

    private static final long FIRST_CELL = 2L * CELL_BYTES;
    private static final long POOL = FIRST_CELL + (long) CELLS * CELL_BYTES;

    static final long BYTES = POOL + POOL_BYTES;

    /** A word has 16 bits for its writer's number. */
    static final int MAX_WRITERS = 1 << 16;

    /** The length in a cell whose claim was abandoned. */
    static final int NO_FRAME = 0;

    private static final int LINE_BITS = 6;
    private static final int WORD_POOL_LINES = (1 << 15) - 1;
    private static final int WORD_LENGTH_SHIFT = 47;

    private Queue() {}

    static long position(int cells, int poolBytes) {
        return (long) poolBytes << 32 | Integer.toUnsignedLong(cells);
    }

    static int cells(long position) {
        return (int) position;
    }

    static int poolBytes(long position) {
        return (int) (position >>> 32);
    }

    /** {@return the position after one more frame} A long frame that would cross the pool's end skips to its start. */
    static long after(long position, int frameBytes) {
        int pool = poolBytes(position);
        if (frameBytes > MAX_SHORT_FRAME_BYTES) {
            int untilEnd = POOL_BYTES - (pool & (POOL_BYTES - 1));
            pool += padded(frameBytes) + (padded(frameBytes) > untilEnd ? untilEnd : 0);
        }
        return position(cells(position) + 1, pool);
    }

    /** {@return whether writing up to {@code tail} leaves alone all that the reader still needs} */
    static boolean fits(long tail, long head) {
        return Integer.compareUnsigned(cells(tail) - cells(head), CELLS) <= 0
                && Integer.compareUnsigned(poolBytes(tail) - poolBytes(head), POOL_BYTES) <= 0;
    }

    static long cell(long queue, long position) {
        return queue + FIRST_CELL + (long) (cells(position) & (CELLS - 1)) * CELL_BYTES;
    }

    static boolean fillsSecondLine(long word) {
        return frameBytes(word) > Platform.CACHE_LINE_BYTES - Long.BYTES && frameBytes(word) <= MAX_SHORT_FRAME_BYTES;
    }

    /** A reader that loads both of a cell's lines gets them together, and not the second only after the first. */
    static long loadSecondLine(long cell) {
        return NativeMemory.getLongAcquire(cell + Platform.CACHE_LINE_BYTES);
    }

    static long shortFrame(long cell) {
        return cell + Long.BYTES;
    }

    /** {@return the address of the frame in that cell, given the position after it} */
    static long frame(long queue, long cell, long after, int frameBytes) {
        return frameBytes <= MAX_SHORT_FRAME_BYTES
                ? shortFrame(cell)
                : queue + POOL + (poolStart(after, frameBytes) & (POOL_BYTES - 1));
    }

    /** {@return the count of pool bytes at which a frame starts, given the position after it} */
    static int poolStart(long after, int frameBytes) {
        return poolBytes(after) - (frameBytes > MAX_SHORT_FRAME_BYTES ? padded(frameBytes) : 0);
    }

    /** {@return the word that publishes the cell which ends at that position} */
    static long word(long after, int writer, int frameBytes) {
        long lines = (after >>> (32 + LINE_BITS)) & WORD_POOL_LINES;
        return (long) frameBytes << WORD_LENGTH_SHIFT | lines << 32 | (long) writer << 16 | (after & 0xFFFF);
    }

    /** {@return the position after the cell that the word publishes} The given one's pool count may lag. */
    static long end(long position, long word) {
        int lines = ((int) (word >>> 32) - (poolBytes(position) >>> LINE_BITS)) & WORD_POOL_LINES;
        return position(cells(position) + 1, poolBytes(position) + (lines << LINE_BITS));
    }

    /** {@return whether the word publishes the cell at that position, and is not left from the lap before} */
    static boolean isFresh(long word, long position) {
        return (short) word == (short) (position + 1);
    }

    static int writer(long word) {
        return (int) word >>> 16;
    }

    static int frameBytes(long word) {
        return (int) (word >> WORD_LENGTH_SHIFT);
    }

    private static int padded(int frameBytes) {
        return (frameBytes + Platform.CACHE_LINE_BYTES - 1) & -Platform.CACHE_LINE_BYTES;
    }
}
