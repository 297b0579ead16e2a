package dev.verba.tests.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Contents that differ for each seed, and are cheap to write and check even under emulation. */
final class Noise {
    /** A prime, so that bytes misplaced by any power of two do not match. */
    private static final int PERIOD = 262_139;

    private static final MemorySegment BYTES = generate();

    private Noise() {}

    private static MemorySegment generate() {
        byte[] bytes = new byte[PERIOD];
        new SplittableRandom(1).nextBytes(bytes);
        MemorySegment twice = Arena.global().allocate(2L * PERIOD);
        twice.copyFrom(MemorySegment.ofArray(bytes)).asSlice(PERIOD).copyFrom(MemorySegment.ofArray(bytes));
        return twice;
    }

    static void write(long seed, long address, long bytes) {
        for (long done = 0; done < bytes; done += PERIOD) {
            NativeMemory.copy(start(seed), address + done, Math.min(PERIOD, bytes - done));
        }
    }

    static void check(long seed, long address, long bytes) {
        for (long done = 0; done < bytes; done += PERIOD) {
            long length = Math.min(PERIOD, bytes - done);
            long wrong = NativeMemory.ALL
                    .asSlice(start(seed), length)
                    .mismatch(NativeMemory.ALL.asSlice(address + done, length));
            assertEquals(-1, wrong < 0 ? wrong : done + wrong, () -> "first wrong byte of " + bytes);
        }
    }

    private static long start(long seed) {
        return BYTES.address() + Math.floorMod(seed * 7919, PERIOD);
    }
}
