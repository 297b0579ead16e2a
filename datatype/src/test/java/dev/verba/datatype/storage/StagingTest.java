package dev.verba.datatype.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

class StagingTest {
    private final Set<Long> addresses = ConcurrentHashMap.newKeySet();

    private void use(Runnable meanwhile) {
        try (Staging area = Staging.take()) {
            addresses.add(area.address());
            meanwhile.run();
        }
    }

    @Test
    void virtualThreadsThatLiveOnKeepNoArea() throws Exception {
        Phaser end = new Phaser(1);
        for (int i = 0; i < 1000; i++) {
            CountDownLatch used = new CountDownLatch(1);
            Thread.ofVirtual().start(() -> {
                use(() -> {});
                used.countDown();
                end.awaitAdvance(0);
            });
            used.await();
        }
        end.arrive();
        assertTrue(addresses.size() <= 256, addresses.size() + " areas");
    }

    @Test
    void platformThreadsInheritTheAreasOfDeadOnes() throws Exception {
        for (int i = 0; i < 800; i++) {
            Thread.ofPlatform().start(() -> use(() -> {})).join();
        }
        assertTrue(addresses.size() < 300, addresses.size() + " areas");
    }

    /** There are more of each kind than slots. */
    @Test
    void threadsThatCopyAtOnceNeverShareAnArea() throws Exception {
        int count = 600;
        Phaser together = new Phaser(count);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread.Builder builder = i < count / 2 ? Thread.ofPlatform() : Thread.ofVirtual();
            threads.add(builder.start(() -> use(together::arriveAndAwaitAdvance)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(count, addresses.size());
    }
}
