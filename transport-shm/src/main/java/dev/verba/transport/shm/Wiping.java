package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.putByte;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.os.Platform;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Whether a reader stores to each cache line of a long frame once it has read it. That leaves the line in one cache and
 * not in two. AMD's processors are several times slower to write a line that another core shares than one that it owns.
 */
enum Wiping {
    /** On AMD's processors, the only ones on which it is known to pay, subject to a {@link WipeTrial}. */
    AUTO,
    ALWAYS,
    NEVER;

    /** The maker is on the second line. */
    private static final int CPU_INFO_HEAD_BYTES = 128;

    boolean applies() {
        return this == ALWAYS || (this == AUTO && isAmd());
    }

    /** Spoils the frame, which starts on a cache line, and nothing beyond it. */
    static void wipe(long frame, int bytes) {
        for (int offset = 0; offset < bytes; offset += Platform.CACHE_LINE_BYTES) {
            putByte(frame + offset, (byte) 0);
        }
    }

    private static boolean isAmd() {
        try (InputStream cpuInfo = new FileInputStream("/proc/cpuinfo")) {
            return new String(cpuInfo.readNBytes(CPU_INFO_HEAD_BYTES), US_ASCII).contains("AuthenticAMD");
        } catch (IOException _) {
            return false; // Only Linux has the file.
        }
    }
}
