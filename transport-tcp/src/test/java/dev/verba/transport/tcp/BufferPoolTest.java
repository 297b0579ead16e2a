package dev.verba.transport.tcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private final Diagnostics diagnostics = new Diagnostics(0, _ -> {});

    @Test
    void memoryGoesBackOnceBurstsHaveEnded() {
        Counter pooled = diagnostics.counter("tcp_pool_bytes");
        try (BufferPool pool = new BufferPool(diagnostics)) {
            for (int burst = 0; burst < 4; burst++) {
                List<Buffer> taken =
                        Stream.generate(() -> pool.take(256 << 10)).limit(64).toList();
                assertTrue(pooled.value() >= 16 << 20);
                taken.forEach(pool::giveBack);
            }
            for (int seconds = 2; seconds <= 6; seconds += 2) {
                pool.trim(System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds));
            }
            assertTrue(pooled.value() <= 2 << 20, () -> pooled.value() + " bytes are left");
        }
    }

    @Test
    void aSlabKeepsItsView() {
        try (BufferPool pool = new BufferPool(diagnostics)) {
            Buffer first = pool.take(100);
            first.advanceWriter(100);
            pool.giveBack(first);
            pool.giveBack(pool.take(100_000));
            assertSame(first, pool.take(200));
            assertEquals(0, first.view().writerIndex());
        }
    }
}
