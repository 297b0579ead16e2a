package dev.verba.engine.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.diagnostics.Diagnostics;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlabPoolTest implements Registrar {
    private static final int KIB = 1024;
    private static final int MIB = KIB * KIB;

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
    void atItsLimitThePoolSplitsAndJoinsWhatItHas() {
        try (SlabPool pool = pool(64 * KIB)) {
            Slab first = pool.tryTake(32 * KIB);
            Slab small = pool.tryTake(100);
            assertNull(pool.tryTake(32 * KIB));
            pool.release(first);
            assertNull(pool.tryTake(32 * KIB + 1));
            pool.release(small);
            assertNotNull(pool.tryTake(64 * KIB));
            assertNull(pool.tryTake(1));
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

    private long pooledBytes() {
        return diagnostics.counter("pool_bytes").value();
    }

    /** Takes so much in slabs of one size, and releases them in the same order. */
    private static void burst(SlabPool pool, int bytes, Slab[] slabs) {
        for (int i = 0; i < slabs.length; i++) {
            slabs[i] = pool.tryTake(bytes);
        }
        for (Slab slab : slabs) {
            pool.release(slab);
        }
    }

    @Test
    void aSingleBurstLeavesOnlyTheReserve() {
        try (SlabPool pool = pool(Long.MAX_VALUE)) {
            burst(pool, KIB, new Slab[32 * KIB]);
            assertEquals(Chunks.RESERVE_BYTES, pooledBytes());
            assertEquals(
                    Chunks.RESERVE_BYTES,
                    registered.values().stream()
                            .mapToLong(MemorySegment::byteSize)
                            .sum());
        }
    }

    @Test
    void burstsOfEverySizeShareTheirMemoryAndThenGiveItBack() {
        try (SlabPool pool = pool(Long.MAX_VALUE)) {
            for (int bytes = 512; bytes <= MIB; bytes *= 2) {
                burst(pool, bytes, new Slab[16 * MIB / bytes]);
                assertTrue(pooledBytes() <= 16 * MIB + 2 * Chunks.RESERVE_BYTES, bytes + ": " + pooledBytes());
            }
            assertTrue(pooledBytes() >= 16 * MIB, "what recurs is kept");
            long now = System.nanoTime();
            for (int period = 1; period <= 3; period++) {
                pool.trim(now + period * Chunks.PERIOD_NANOS);
            }
            assertEquals(Chunks.RESERVE_BYTES, pooledBytes());
        }
    }

    /** The demands lie within the reserve, at its edge and far past it. */
    @ParameterizedTest
    @ValueSource(ints = {64 * KIB, 2 * MIB, 2 * MIB + 64 * KIB, 16 * MIB})
    void aSteadyDemandNeedsNeitherTheSystemNorTheHeap(int totalBytes) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Slab[] small = new Slab[totalBytes / (4 * KIB)];
        Slab[] large = new Slab[totalBytes / (64 * KIB)];
        Slab[] one = new Slab[1];
        try (SlabPool pool = pool(Long.MAX_VALUE)) {
            long now = System.nanoTime();
            long settledAttempts = 0;
            long leastAllocated = Long.MAX_VALUE;
            for (int round = 0; round < 60; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                burst(pool, 4 * KIB, small);
                burst(pool, 64 * KIB, large);
                burst(pool, totalBytes / 2, one);
                burst(pool, totalBytes, one);
                pool.trim(now + round * Chunks.PERIOD_NANOS / 10);
                leastAllocated = Math.min(leastAllocated, threads.getCurrentThreadAllocatedBytes() - before);
                settledAttempts = round < 5 ? attempts : settledAttempts;
            }
            assertEquals(settledAttempts, attempts);
            assertEquals(0, leastAllocated);
        }
    }

    @Test
    void slabsKeepTheirContentsWhileOthersComeAndGo() {
        Random random = new Random(2);
        try (SlabPool pool = pool(Long.MAX_VALUE)) {
            List<Slab> taken = new ArrayList<>();
            long now = System.nanoTime();
            for (int round = 0; round < 40; round++) {
                for (int i = random.nextInt(200); i > 0; i--) {
                    Slab slab = pool.tryTake(1 + random.nextInt(1 << random.nextInt(23)));
                    NativeMemory.putLong(slab.address(), slab.address());
                    NativeMemory.putLong(slab.address() + slab.bytes() - Long.BYTES, slab.bytes());
                    taken.add(slab);
                }
                Collections.shuffle(taken, random);
                for (int kept = round == 39 ? 0 : random.nextInt(20); taken.size() > kept; ) {
                    Slab slab = taken.removeLast();
                    assertEquals(slab.address(), NativeMemory.getLong(slab.address()));
                    assertEquals(slab.bytes(), NativeMemory.getLong(slab.address() + slab.bytes() - Long.BYTES));
                    pool.release(slab);
                }
                pool.trim(now + round * Chunks.PERIOD_NANOS / 4);
            }
            for (int period = 20; period < 23; period++) {
                pool.trim(now + period * Chunks.PERIOD_NANOS);
            }
            assertTrue(pooledBytes() <= Chunks.RESERVE_BYTES, "" + pooledBytes());
        }
    }
}
