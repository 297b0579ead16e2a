package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.StructLayout;

/** A struct in native memory whose members are reached by their C names. Too slow for the data path. */
record StructView(StructLayout layout, long address) {
    /** Room for members that later versions of the library append. */
    private static final int SPARE_BYTES = 64;

    /** {@return a zeroed struct} */
    static StructView allocate(StructLayout layout, Arena arena) {
        return new StructView(
                layout,
                arena.allocate(layout.byteSize() + SPARE_BYTES, Long.BYTES).address());
    }

    long addressOf(String member) {
        return address + CStruct.offset(layout, member);
    }

    /** {@return the member's value, read as unsigned} */
    long get(String member) {
        long at = addressOf(member);
        return switch (bytesOf(member)) {
            case 1 -> Byte.toUnsignedLong(NativeMemory.getByte(at));
            case 2 -> Short.toUnsignedLong(NativeMemory.ALL.get(JAVA_SHORT, at));
            case 4 -> Integer.toUnsignedLong(NativeMemory.getInt(at));
            default -> NativeMemory.getLong(at);
        };
    }

    int getInt(String member) {
        return (int) get(member);
    }

    StructView set(String member, long value) {
        long at = addressOf(member);
        switch (bytesOf(member)) {
            case 1 -> NativeMemory.putByte(at, (byte) value);
            case 2 -> NativeMemory.ALL.set(JAVA_SHORT, at, (short) value);
            case 4 -> NativeMemory.putInt(at, (int) value);
            default -> NativeMemory.putLong(at, value);
        }
        return this;
    }

    private int bytesOf(String member) {
        return (int) layout.select(PathElement.groupElement(member)).byteSize();
    }
}
