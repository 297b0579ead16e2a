package dev.verba.engine.onesided;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.Type;
import dev.verba.datatype.memory.NativeMemory;

/** The target's side of one access: three cursors on the same bytes of a window. The caller makes its steps atomic. */
final class Update {
    /** For the values as they were. */
    final Cursor fetched = new Cursor();

    final Cursor operand = new Cursor();
    final Cursor written = new Cursor();

    /** Covers the first {@code bytes} of the items. */
    void open(Cursor block, long offset, long count, Type type, long bytes) {
        written.openWithin(block, offset, count, type.compile());
        fetched.openRange(written, 0, bytes);
        operand.openRange(written, 0, bytes);
        written.openRange(operand, 0, bytes);
    }

    void combine(Reduction reduction, long incoming, long bytes) {
        reduction.combine(incoming, true, operand, written, bytes);
    }

    /**
     * Does a compare-and-swap, and packs the old value.
     *
     * @param operands the new value and then the expected one, packed
     */
    void compareAndSwap(long operands, long oldValue) {
        long bytes = fetched.length();
        fetched.pack(oldValue, bytes);
        for (int i = 0; i < bytes; i++) {
            if (NativeMemory.getByte(oldValue + i) != NativeMemory.getByte(operands + bytes + i)) {
                return;
            }
        }
        written.unpack(operands, bytes);
    }

    void close() {
        fetched.close();
        operand.close();
        written.close();
    }
}
