package dev.verba.transport.rdma.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.datatype.memory.NativeMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MirrorTest {
    private static final int BYTES = 32;

    /** Few values, so that many writes repeat what an overlapping one of another width has left. */
    private static final long[] VALUES = {0, 1, -1, 1L << 32, 0x8182838485868788L};

    @Test
    void agreesWithPlainMemoryWhoeverWrites() {
        Mirror mirror = new Mirror(BYTES);
        ByteBuffer inC =
                NativeMemory.ALL.asSlice(mirror.address(), BYTES).asByteBuffer().order(ByteOrder.nativeOrder());
        ByteBuffer plain = ByteBuffer.allocate(BYTES).order(ByteOrder.nativeOrder());
        Random random = new Random(1);
        for (int step = 0; step < 2000; step++) {
            long value = VALUES[random.nextInt(VALUES.length)];
            int at = random.nextInt(BYTES);
            switch (random.nextInt(3)) {
                case 0 -> {
                    mirror.putLong(at & -8, value);
                    plain.putLong(at & -8, value);
                }
                case 1 -> {
                    mirror.putInt(at & -4, (int) value);
                    plain.putInt(at & -4, (int) value);
                }
                default -> {
                    inC.putLong(at & -8, value);
                    plain.putLong(at & -8, value);
                    mirror.refresh((at & -8) + 8);
                }
            }
            assertEquals(plain, inC);
            assertEquals(plain.getLong(at & -8), mirror.getLong(at & -8));
            assertEquals(plain.getInt(at & -4), mirror.getInt(at & -4));
            assertEquals(plain.getShort(at & -2), mirror.getShort(at & -2));
            assertEquals(plain.get(at), mirror.getByte(at));
        }
    }
}
