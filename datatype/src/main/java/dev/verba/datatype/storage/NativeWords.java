package dev.verba.datatype.storage;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.verba.datatype.memory.NativeMemory;

/** Words of off-heap memory. The base is unused: it gives the methods the shape of {@link ByteArrayWords}. */
final class NativeWords {
    private NativeWords() {}

    static long getLong(Object base, long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    static void putLong(Object base, long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    static int getInt(Object base, long address) {
        return ALL.get(JAVA_INT_UNALIGNED, address);
    }

    static void putInt(Object base, long address, int value) {
        ALL.set(JAVA_INT_UNALIGNED, address, value);
    }

    static short getShort(Object base, long address) {
        return ALL.get(JAVA_SHORT_UNALIGNED, address);
    }

    static void putShort(Object base, long address, short value) {
        ALL.set(JAVA_SHORT_UNALIGNED, address, value);
    }

    static byte getByte(Object base, long address) {
        return ALL.get(JAVA_BYTE, address);
    }

    static void putByte(Object base, long address, byte value) {
        ALL.set(JAVA_BYTE, address, value);
    }

    static void pack(Object base, long address, long packed, long bytes) {
        NativeMemory.copy(address, packed, bytes);
    }

    static void unpack(Object base, long address, long packed, long bytes) {
        NativeMemory.copy(packed, address, bytes);
    }
}
