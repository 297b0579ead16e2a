package dev.verba.datatype.storage;

import dev.verba.datatype.memory.NativeMemory;

/** A {@code boolean[]}, at one byte an element. Any byte but 0 arrives as true. */
final class BooleanStorage extends Storage {
    static final Storage INSTANCE = new BooleanStorage();

    @Override
    void pack(Object base, long offset, long packed, long bytes) {
        boolean[] array = (boolean[]) base;
        for (int i = 0; i < (int) bytes; i++) {
            NativeMemory.putByte(packed + i, array[(int) offset + i] ? (byte) 1 : 0);
        }
    }

    @Override
    void unpack(Object base, long offset, long packed, long bytes) {
        boolean[] array = (boolean[]) base;
        for (int i = 0; i < (int) bytes; i++) {
            array[(int) offset + i] = NativeMemory.getByte(packed + i) != 0;
        }
    }
}
