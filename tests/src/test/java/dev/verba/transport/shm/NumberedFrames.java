package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.putLong;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;

/** Frames whose size and contents follow from their writer and number, and a sink that counts those that are wrong. */
final class NumberedFrames implements FrameSink {
    /** Several laps of both the cells and the pool. */
    static final int PER_WRITER = 3 * Queue.CELLS;

    private static final int[] SIZES = {8, 120, 56, 1024, 16, 128, 64, 4096};

    private final int[] received = new int[2];
    private int wrong;

    static int bytes(int number) {
        return SIZES[number % SIZES.length];
    }

    static void fill(long address, int writer, int number) {
        for (int offset = 0; offset < bytes(number); offset += Long.BYTES) {
            putLong(address + offset, word(writer, number, offset));
        }
    }

    private static long word(int writer, int number, int offset) {
        return (long) (writer + 1) << 48 | (long) number << 16 | offset;
    }

    @Override
    public void onFrame(int writer, long address, int bytes) {
        int number = received[writer]++;
        boolean right = bytes == bytes(number);
        // Backwards, since the end is written last.
        for (int offset = bytes - Long.BYTES; right && offset >= 0; offset -= Long.BYTES) {
            right = getLong(address + offset) == word(writer, number, offset);
        }
        wrong += right ? 0 : 1;
    }

    @Override
    public void onLinkFailure(int writer, LinkFailure failure) {
        throw new AssertionError(failure);
    }

    boolean anyWrong() {
        return wrong > 0;
    }

    boolean anyMissing(int writer) {
        return received[writer] != PER_WRITER;
    }
}
