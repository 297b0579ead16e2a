package dev.verba.disni;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.engine.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What DiSNI's {@code NativeAffinity} is here. Bit n of a mask stands for processor n. */
public class Affinity {
    /** The kernel wants room for every processor that the machine could have, which is at most 8192. */
    private static final int MASK_WORDS = 128;

    private static final int THIS_THREAD = 0;

    protected Affinity() {}

    /**
     * Keeps the calling thread on these processors. A mask of 0 or less changes nothing. So does one with no processor that
     * the thread may use: an exception would end DiSNI's completion thread, and its program would wait for ever.
     */
    public static void setAffinity(long mask) {
        if (mask <= 0) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocate(JAVA_LONG, MASK_WORDS);
            words.set(JAVA_LONG, 0, mask);
            if (!call(Libc.sched_setaffinity, words)) {
                Logging.getLogger().warn("This thread may use no processor of the mask 0x{}.", Long.toHexString(mask));
            }
        }
    }

    /** {@return those of the first 64 processors that the calling thread may use} */
    public static long getAffinity() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocate(JAVA_LONG, MASK_WORDS);
            if (!call(Libc.sched_getaffinity, words)) {
                throw new IllegalStateException("The system refused sched_getaffinity.");
            }
            return words.get(JAVA_LONG, 0);
        }
    }

    private static boolean call(Libc function, MemorySegment words) {
        return function.call(THIS_THREAD, words.byteSize(), words.address()) == 0;
    }
}
