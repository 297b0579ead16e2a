package dev.verba.engine.p2p;

import dev.verba.datatype.memory.NativeMemory;

/**
 * Reads and writes the fields of frames that are off the short messages' way. These methods are JIT boundaries: each access
 * that is inlined brings some forty of the JDK's methods with it, and a handshake has dozens of accesses.
 */
final class Fields {
    private Fields() {}

    static int getInt(long address) {
        return NativeMemory.getInt(address);
    }

    static void putInt(long address, int value) {
        NativeMemory.putInt(address, value);
    }

    static long getLong(long address) {
        return NativeMemory.getLong(address);
    }

    static void putLong(long address, long value) {
        NativeMemory.putLong(address, value);
    }
}
