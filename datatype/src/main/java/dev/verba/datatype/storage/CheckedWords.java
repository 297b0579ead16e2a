package dev.verba.datatype.storage;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Words of a shared arena's memory. The base is a segment, whose accesses throw once the arena is being closed. */
final class CheckedWords {
    private CheckedWords() {}

    static long getLong(Object base, long address) {
        return ((MemorySegment) base).get(JAVA_LONG_UNALIGNED, address);
    }

    static void putLong(Object base, long address, long value) {
        ((MemorySegment) base).set(JAVA_LONG_UNALIGNED, address, value);
    }

    static int getInt(Object base, long address) {
        return ((MemorySegment) base).get(JAVA_INT_UNALIGNED, address);
    }

    static void putInt(Object base, long address, int value) {
        ((MemorySegment) base).set(JAVA_INT_UNALIGNED, address, value);
    }

    static short getShort(Object base, long address) {
        return ((MemorySegment) base).get(JAVA_SHORT_UNALIGNED, address);
    }

    static void putShort(Object base, long address, short value) {
        ((MemorySegment) base).set(JAVA_SHORT_UNALIGNED, address, value);
    }

    static byte getByte(Object base, long address) {
        return ((MemorySegment) base).get(JAVA_BYTE, address);
    }

    static void putByte(Object base, long address, byte value) {
        ((MemorySegment) base).set(JAVA_BYTE, address, value);
    }

    static void pack(Object base, long address, long packed, long bytes) {
        MemorySegment.copy((MemorySegment) base, address, ALL, packed, bytes);
    }

    static void unpack(Object base, long address, long packed, long bytes) {
        MemorySegment.copy(ALL, packed, (MemorySegment) base, address, bytes);
    }
}
