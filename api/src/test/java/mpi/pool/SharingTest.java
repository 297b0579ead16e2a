package mpi.pool;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.junit.MpiTest;

class SharingTest {
    private static final List<Integer> TURNS = new CopyOnWriteArrayList<>();

    private static void onTwoThreads(Runnable step) throws InterruptedException {
        Thread other = Thread.ofPlatform().start(step);
        step.run();
        other.join();
    }

    @MpiTest(ranks = {1, 3})
    void aCounterGivesEachNumberOnce(Intracomm world) throws InterruptedException {
        try (SharedCounter counter = new SharedCounter(world, 1000 + world.getRank())) {
            List<Long> own = new CopyOnWriteArrayList<>();
            onTwoThreads(() -> Stream.generate(counter::next).limit(100).forEach(own::add));
            long[][] all = world.allGatherArrays(
                    own.stream().mapToLong(number -> number).toArray());
            long end = 1000 + 200L * world.getSize();
            assertArrayEquals(
                    LongStream.range(1000, end).toArray(),
                    Stream.of(all).flatMapToLong(Arrays::stream).sorted().toArray());
            assertEquals(end, counter.get());
        }
    }

    @MpiTest(ranks = 3)
    void aMutexLetsInOneThreadOfOneRank(Intracomm world) throws InterruptedException {
        try (Mutex mutex = new Mutex(world);
                SharedCounter inside = new SharedCounter(world);
                SharedCounter clashes = new SharedCounter(world)) {
            onTwoThreads(() -> {
                for (int i = 0; i < 30; i++) {
                    mutex.run(() -> {
                        clashes.getAndAdd(inside.next());
                        mutex.run(Thread::yield);
                        inside.getAndAdd(-1);
                    });
                }
            });
            world.barrier();
            assertEquals(0, clashes.get());
            assertThrows(IllegalMonitorStateException.class, mutex::unlock);
        }
    }

    @MpiTest(ranks = 4)
    void ranksTakeTurnsEvenIfOneThrows(Intracomm world) {
        int rank = world.getRank();
        Turns.take(world, () -> TURNS.add(rank));
        try {
            Turns.take(world, () -> TURNS.add(6 / (2 - rank)));
        } catch (ArithmeticException _) {
            assertEquals(2, rank);
        }
        assertEquals(List.of(0, 1, 2, 3, 3, 6, -6), TURNS);
    }
}
