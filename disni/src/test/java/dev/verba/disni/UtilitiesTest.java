package dev.verba.disni;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.disni.util.MemoryUtils;
import com.ibm.disni.util.NativeAffinity;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** The classes in DiSNI's package {@code util}, called by its names. */
class UtilitiesTest {
    @Test
    void aBuffersAddressIsThatOfItsFirstByte() {
        ByteBuffer buffer;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(100);
            buffer = memory.asByteBuffer().position(10).limit(20);
            assertEquals(memory.address(), MemoryUtils.getAddress(buffer));
            assertEquals(memory.address(), MemoryUtils.getAddress(buffer.asReadOnlyBuffer()));
            assertEquals(memory.address() + 10, MemoryUtils.getAddress(buffer.slice()));
            assertEquals(List.of(10, 20), List.of(buffer.position(), buffer.limit()));
        }
        assertThrows(IllegalArgumentException.class, () -> MemoryUtils.getAddress(buffer));
        assertThrows(IllegalArgumentException.class, () -> MemoryUtils.getAddress(ByteBuffer.allocate(1)));
    }

    @Test
    void affinityIsTheCallingThreads() throws Exception {
        long all = NativeAffinity.getAffinity();
        int last = 63 - Long.numberOfLeadingZeros(all & Long.MAX_VALUE);
        FutureTask<String> bound = new FutureTask<>(() -> {
            NativeAffinity.setAffinity(0);
            assertEquals(all, NativeAffinity.getAffinity());
            NativeAffinity.setAffinity(1L << last);
            assertEquals(1L << last, NativeAffinity.getAffinity());
            return Files.readString(Path.of("/proc/thread-self/status"));
        });
        new Thread(bound).start();
        assertTrue(bound.get().contains("Cpus_allowed_list:\t" + last + "\n"));
        assertEquals(all, NativeAffinity.getAffinity());
    }
}
