package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadsTest {
    /** The odd rank starts its threads last to first, so none finishes unless waiting ones give way. */
    @ParameterizedTest(name = "{0} threads, virtual: {1}, over {2}")
    @CsvSource({"6, false, shm", "300, true, shm", "6, false, tcp"})
    void threadsShareARankWhileItsMainThreadIsWaiting(int threads, boolean virtual, String transport) {
        ThreadRanks.of(2).with("btl", transport).run(world -> {
            Thread.Builder builder =
                    virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
            ExecutorService executor = Executors.newThreadPerTaskExecutor(builder.factory());
            List<Future<?>> running = new ArrayList<>();
            for (int t = 1; t <= threads; t++) {
                int tag = world.getRank() == 0 ? t : threads + 1 - t;
                running.add(executor.submit(() -> swap(world, tag, 3000 / threads)));
            }
            swap(world, 0, 500);
            for (Future<?> thread : running) {
                thread.get();
            }
            executor.shutdown();
        });
    }

    @Test
    void withAsyncProgressALongSendFinishesWhileItsCallerIsAway() {
        CountDownLatch received = new CountDownLatch(1);
        ThreadRanks.of(2).with("mpi_async_progress", "true").run(world -> {
            int[] data = Ints.array(1_000_000, i -> world.getRank() == 0 ? i : 0);
            if (world.getRank() == 0) {
                Request send = world.iSend(data, data.length, MPI.INT, 1, 0);
                received.await();
                send.waitFor();
            } else {
                world.recv(data, data.length, MPI.INT, 0, 0);
                received.countDown();
            }
            assertArrayEquals(Ints.array(data.length, i -> i), data);
        });
    }

    private static void swap(Intracomm world, int tag, int rounds) {
        int other = 1 - world.getRank();
        for (int round = 0; round < rounds; round++) {
            int count = round % 50 == 9 ? 40_000 : 3;
            int base = 1000 * tag + round;
            int[] in = new int[count];
            Request send = world.iSend(Ints.array(count, i -> base + i + other), count, MPI.INT, other, tag);
            world.recv(in, count, MPI.INT, other, tag);
            send.waitFor();
            assertArrayEquals(Ints.array(count, i -> base + i + world.getRank()), in);
        }
    }
}
