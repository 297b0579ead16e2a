package dev.verba.engine.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The sizes in which this host's memory is mapped and cached. */
public final class Platform {
    /** A constant, since the layouts of shared memory are built on it. */
    public static final int CACHE_LINE_BYTES = 64;

    public static final int PAGE_BYTES = pageBytes();

    private static final long AT_PAGESZ = 6;

    private Platform() {}

    /** Every rank asks at start-up, and reading getauxval(3)'s pairs spares it the linking of a downcall. */
    private static int pageBytes() {
        try (InputStream file = new FileInputStream("/proc/self/auxv")) {
            ByteBuffer pairs = ByteBuffer.wrap(file.readAllBytes()).order(ByteOrder.nativeOrder());
            for (int at = 0; at + 2 * Long.BYTES <= pairs.limit(); at += 2 * Long.BYTES) {
                if (pairs.getLong(at) == AT_PAGESZ) {
                    return (int) pairs.getLong(at + Long.BYTES);
                }
            }
        } catch (IOException _) {
            // There is no /proc.
        }
        return (int) Libc.getpagesize.call();
    }
}
