package dev.verba.datatype.storage;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;

import dev.verba.datatype.memory.LongCopy;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Words of a {@code byte[]}, in native order. */
final class ByteArrayWords {
    private static final VarHandle LONG = byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle INT = byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle SHORT = byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());

    private ByteArrayWords() {}

    static long getLong(Object base, long offset) {
        return (long) LONG.get((byte[]) base, (int) offset);
    }

    static void putLong(Object base, long offset, long value) {
        LONG.set((byte[]) base, (int) offset, value);
    }

    static int getInt(Object base, long offset) {
        return (int) INT.get((byte[]) base, (int) offset);
    }

    static void putInt(Object base, long offset, int value) {
        INT.set((byte[]) base, (int) offset, value);
    }

    static short getShort(Object base, long offset) {
        return (short) SHORT.get((byte[]) base, (int) offset);
    }

    static void putShort(Object base, long offset, short value) {
        SHORT.set((byte[]) base, (int) offset, value);
    }

    static byte getByte(Object base, long offset) {
        return ((byte[]) base)[(int) offset];
    }

    static void putByte(Object base, long offset, byte value) {
        ((byte[]) base)[(int) offset] = value;
    }

    static void pack(Object base, long offset, long packed, long bytes) {
        if (bytes >= LongCopy.MIN_BYTES) {
            LongCopy.copy(MemorySegment.ofArray((byte[]) base), offset, ALL, packed, bytes);
        } else {
            MemorySegment.copy((byte[]) base, (int) offset, ALL, JAVA_BYTE, packed, (int) bytes);
        }
    }

    static void unpack(Object base, long offset, long packed, long bytes) {
        if (bytes >= LongCopy.MIN_BYTES) {
            LongCopy.copy(ALL, packed, MemorySegment.ofArray((byte[]) base), offset, bytes);
        } else {
            MemorySegment.copy(ALL, JAVA_BYTE, packed, (byte[]) base, (int) offset, (int) bytes);
        }
    }
}
