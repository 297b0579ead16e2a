package dev.verba.engine.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.diagnostics.Diagnostics;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlabPoolTest implements Registrar {
    private static final int KIB = 1024;

    private final Diagnostics diagnostics = new Diagnostics(0, _ -> {});
    private final Map<Long, MemorySegment> registered = new HashMap<>();
    private long attempts;
    private long refuseAfter = Long.MAX_VALUE;

    @Override
    public Registration register(MemorySegment chunk) {
        long key = ++attempts;
        if (key > refuseAfter) {
            return null;
        }
        registered.put(key, chunk);
        return new Registration() {
            @Override
            public long key() {
                return key;
            }

            @Override
            public void release() {
                assertTrue(registered.remove(key).scope().isAlive(), "released before the memory is freed");
            }
        };
    }

    private SlabPool pool(long limitBytes) {
        return new SlabPool("pool", limitBytes, this, diagnostics);
    }

    @Test
    void slabsLieInTheirRegistrationAndNeverOverlap() {
        Random random = new Random(1);
        try (SlabPool pool = pool(64 << 20)) {
            Map<Slab, Integer> taken = new LinkedHashMap<>();
            for (int step = 0; step < 2000; step++) {
                int bytes = 1 + random.nextInt(1 << random.nextInt(18));
                Slab slab = pool.tryTake(bytes);
                MemorySegment chunk = registered.get(slab.key());
                assertTrue(slab.address() >= chunk.address()
                        && slab.address() + bytes <= chunk.address() + chunk.byteSize());
                taken.forEach((other, otherBytes) -> assertTrue(
                        other.address() + otherBytes <= slab.address() || slab.address() + bytes <= other.address()));
                if (random.nextInt(4) == 0) {
                    taken.put(slab, bytes);
                } else {
                    pool.release(slab);
                }
            }
            assertEquals(2000, diagnostics.counter("pool_slabs_taken").value());
        }
        assertEquals(Map.of(), registered);
    }

    @Test
    void atItsLimitThePoolGivesALargerSlabAndThenNone() {
        try (SlabPool pool = pool(64 * KIB)) {
            Slab first = pool.tryTake(32 * KIB);
            assertNotNull(pool.tryTake(100));
            assertNull(pool.tryTake(100));
            pool.release(first);
            assertNull(pool.tryTake(32 * KIB + 1));
            assertSame(first, pool.tryTake(32 * KIB));
            assertEquals(64 * KIB, diagnostics.counter("pool_bytes").value());
        }
    }

    @Test
    void aRefusalEndsGrowthButNotUse() {
        refuseAfter = 1;
        try (SlabPool pool = pool(64 << 20)) {
            Slab only = pool.tryTake(64 * KIB);
            assertNull(pool.tryTake(64 * KIB));
            assertFalse(pool.prepare(64 * KIB));
            assertEquals(2, attempts);
            pool.release(only);
            assertSame(only, pool.tryTake(64 * KIB));
        }
    }

    @Test
    void preparingGrowsOnceAndTakesNothing() {
        try (SlabPool pool = pool(64 << 20)) {
            assertTrue(pool.prepare(KIB));
            assertTrue(pool.prepare(KIB));
            assertEquals(
                    Map.of("pool_bytes", 64L * KIB, "pool_bytes_in_use", 0L, "pool_slabs_taken", 0L),
                    diagnostics.counters());
        }
    }
}
