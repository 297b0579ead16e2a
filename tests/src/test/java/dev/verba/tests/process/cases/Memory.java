package dev.verba.tests.process.cases;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.SplittableRandom;
import mpi.MPI;

/**
 * A buffer to hand to MPI, and the test's own view of its bytes. It starts out poisoned.
 *
 * @param buffer what MPI is given
 */
record Memory(Object buffer, MemorySegment bytes) {
    private static final byte POISON = 0x5a;

    Memory {
        bytes.fill(POISON);
    }

    static Memory of(Buffer buffer) {
        return new Memory(buffer, MemorySegment.ofBuffer(buffer));
    }

    static Memory of(MemorySegment segment) {
        return new Memory(segment, segment);
    }

    /** {@return a direct buffer or a byte array} */
    static Memory allocate(boolean offHeap, int length) {
        if (offHeap) {
            return of(MPI.newByteBuffer(length));
        }
        byte[] array = new byte[length];
        return new Memory(array, MemorySegment.ofArray(array));
    }

    /** {@return bytes that depend on the seed and never repeat, so that a misplaced fragment shows} */
    static MemorySegment noise(long seed, long length) {
        long[] words = new long[Math.toIntExact(Math.ceilDiv(length, Long.BYTES))];
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < words.length; i++) {
            words[i] = random.nextLong();
        }
        return MemorySegment.ofArray(words).asSlice(0, length);
    }

    Memory fill(long seed) {
        bytes.copyFrom(noise(seed, bytes.byteSize()));
        return this;
    }

    /** Checks that it starts with so many bytes of that seed's noise, and that the rest is still poison. */
    void expect(long seed, long length, String what) {
        Memory expected = allocate(false, (int) bytes.byteSize());
        expected.bytes.copyFrom(noise(seed, length));
        expect(expected, what);
    }

    void expect(Memory expected, String what) {
        long at = bytes.mismatch(expected.bytes);
        if (at >= 0) {
            throw new AssertionError(what + ": byte " + at + " of " + bytes.byteSize() + " is wrong");
        }
    }
}
