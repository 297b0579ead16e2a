package mpi.pool;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.junit.MpiTest;
import mpi.pool.MpiExecutor.Task;

/** The ranks are threads, so a test and its tasks can meet at statics. */
class MpiExecutorTest {
    private static final Semaphore GATE = new Semaphore(0);
    private static final Semaphore STARTED = new Semaphore(0);
    private static final ThreadLocal<int[]> REUSED = ThreadLocal.withInitial(() -> new int[1]);

    private record Point(int x) implements Serializable {}

    private static final class Clingy extends Exception {
        private static final long serialVersionUID = 1;

        @SuppressWarnings({"serial", "UnusedVariable"})
        private final Object held = new Object();

        Clingy() {
            super("clingy", new IOException("beneath"));
        }
    }

    private static final class Unreadable implements Serializable {
        private static final long serialVersionUID = 1;

        private void readObject(ObjectInputStream in) throws IOException {
            throw new IOException("unreadable " + in.available());
        }
    }

    private static int blocked() {
        STARTED.release();
        GATE.acquireUninterruptibly();
        return MPI.COMM_WORLD.getRank();
    }

    private static Throwable failureOf(Future<?> future) {
        return assertThrows(ExecutionException.class, future::get).getCause();
    }

    private static void expectText(Throwable thrown, String text) {
        assertTrue(assertInstanceOf(TaskException.class, thrown).getMessage().contains(text), thrown.getMessage());
    }

    @MpiTest(ranks = {1, 2, 4})
    void mapKeepsOrderAndStreamsLoseNothing(Intracomm world) {
        List<Integer> items = IntStream.range(0, 20_000).boxed().toList();
        int offset = 7;
        List<Point> expected = items.stream().map(x -> new Point(x + offset)).toList();
        MpiExecutor.run(world, pool -> {
            assertEquals(Math.max(1, world.getSize() - 1), pool.workers());
            assertEquals(expected, pool.map(items, x -> new Point(x + offset)));
            assertEquals(
                    expected, pool.stream(items, x -> new Point(x + offset)).toList());
            assertEquals(
                    items,
                    pool.streamUnordered(IntStream.range(0, 20_000), x -> x)
                            .sorted()
                            .toList());
            assertEquals(List.of(), pool.map(List.of(), x -> x));
            assertEquals(Arrays.asList(null, "a"), pool.map(Arrays.asList("a", null), x -> x == null ? "a" : null));
        });
        assertEquals(world.getSize(), world.allReduce(1, MPI.SUM));
    }

    @MpiTest(ranks = 4)
    void everyWorkerRunsATaskAtOnceAndResultsStreamAsTheyFinish(Intracomm world) {
        MpiExecutor.run(world, pool -> {
            var futures =
                    Stream.generate(() -> pool.submit(() -> blocked())).limit(3).toList();
            STARTED.acquireUninterruptibly(3);
            GATE.release(3);
            assertEquals(
                    Set.of(1, 2, 3),
                    Set.copyOf(futures.stream().map(CompletableFuture::join).toList()));

            Iterator<Integer> results = pool.streamUnordered(List.of(0, 1), x -> x == 0 ? Math.min(0, blocked()) : x)
                    .iterator();
            assertEquals(1, results.next());
            STARTED.acquireUninterruptibly();
            GATE.release();
            assertEquals(0, results.next());
        });
    }

    @MpiTest(ranks = 3)
    void anEndlessStreamReadsOnlyALittleAhead(Intracomm world) {
        MpiExecutor.run(world, pool -> {
            AtomicInteger drawn = new AtomicInteger();
            try (Stream<byte[]> large = pool.stream(Stream.generate(drawn::getAndIncrement), _ -> new byte[2 << 20])) {
                assertEquals(20, large.limit(20).toList().size());
            }
            assertTrue(drawn.get() <= 20 + 8, drawn + " items were drawn");
        });
    }

    @MpiTest(ranks = 2)
    void aFailureSpoilsOnlyItsOwnFuture(Intracomm world) {
        MpiExecutor.run(world, pool -> {
            var _ = pool.map(IntStream.range(0, 5000).boxed().toList(), x -> x);
            Object local = new Object();
            Unreadable unreadable = new Unreadable();
            List<CompletableFuture<Integer>> fine = new ArrayList<>();
            IntStream.range(0, 5000).forEach(i -> fine.add(pool.submit(() -> i)));
            var thrown = pool.submit(() -> Integer.parseInt("x"));
            var error = pool.submit(() -> new int[Integer.MAX_VALUE]);
            var clingy = pool.submit((Task<Integer>) () -> {
                throw new Clingy();
            });
            var capturing = pool.submit(() -> local.hashCode());
            var returning = pool.submit(() -> new Object());
            var goingBad = pool.submit(() -> unreadable.hashCode());
            var comingBad = pool.submit(() -> new Unreadable());
            Callable<Integer> plain = () -> 1;
            var unmarked = pool.submit(plain);
            IntStream.range(5000, 6000).forEach(i -> fine.add(pool.submit(() -> i)));

            Throwable remote = assertInstanceOf(NumberFormatException.class, failureOf(thrown));
            assertTrue(Arrays.toString(remote.getStackTrace()).matches(".*parseInt.*MpiExecutorTest.*PoolWorker.*"));
            assertInstanceOf(OutOfMemoryError.class, failureOf(error));
            expectText(failureOf(clingy), "Clingy: clingy");
            expectText(failureOf(clingy).getCause(), "beneath");
            assertTrue(failureOf(clingy).getStackTrace()[0].getClassName().endsWith("MpiExecutorTest"));
            expectText(failureOf(capturing), "The task cannot be sent");
            expectText(failureOf(returning), "result cannot be sent");
            expectText(failureOf(goingBad), "unreadable");
            expectText(failureOf(comingBad), "unreadable");
            expectText(failureOf(unmarked), "extends Serializable");
            assertEquals(
                    IntStream.range(0, 6000).boxed().toList(),
                    fine.stream().map(CompletableFuture::join).toList());

            var failed = assertThrows(CompletionException.class, () -> pool.map(List.of(1, 0, 2), x -> 2 / x));
            assertInstanceOf(ArithmeticException.class, failed.getCause());
            assertTrue(failed.getMessage().startsWith("Item 1 failed"), failed.getMessage());
            expectText(
                    assertThrows(CompletionException.class, () -> pool.map(List.of(1), _ -> local))
                            .getCause(),
                    "function");
            expectText(
                    assertThrows(CompletionException.class, () -> pool.map(List.of(local), _ -> 1))
                            .getCause(),
                    "item");
            assertEquals(List.of(2), pool.map(List.of(1), x -> 2 / x));
        });
    }

    @MpiTest(ranks = 2)
    void tasksAndResultsAreCopiesAsTheyWere(Intracomm world) {
        MpiExecutor.run(world, pool -> {
            int[] cell = new int[1];
            List<CompletableFuture<int[]>> futures = new ArrayList<>();
            for (cell[0] = 0; cell[0] < 3000; cell[0]++) {
                futures.add(pool.submit(() -> {
                    REUSED.get()[0] = cell[0];
                    return REUSED.get();
                }));
            }
            assertArrayEquals(
                    IntStream.range(0, 3000).toArray(),
                    futures.stream().mapToInt(future -> future.join()[0]).toArray());
            assertEquals(
                    Set.of(3001), Set.copyOf(pool.map(java.util.Collections.nCopies(3000, cell), own -> ++own[0])));
        });
    }

    @MpiTest(ranks = 2)
    void aCallbackMaySubmitAndWait(Intracomm world) {
        MpiExecutor.run(world, pool -> {
            var first = pool.submit(() -> blocked());
            var second = pool.submit(() -> 10);
            var sum = first.thenApply(
                    rank -> rank + second.join() + pool.submit(() -> 100).join());
            STARTED.acquireUninterruptibly();
            GATE.release();
            assertEquals(111, sum.join());
        });
    }

    @MpiTest(ranks = 2)
    void itKeepsAnExecutorsContract(Intracomm world) throws Exception {
        MpiExecutor.run(world, pool -> {
            List<Task<Integer>> tasks = List.of(() -> Integer.parseInt("x"), () -> 2);
            assertEquals(2, pool.invokeAny(tasks));
            assertThrows(ExecutionException.class, () -> pool.invokeAny(tasks.subList(0, 1)));
            assertEquals(
                    List.of(Future.State.FAILED, Future.State.SUCCESS),
                    pool.invokeAll(tasks).stream().map(Future::state).toList());
            assertNull(pool.submit(() -> STARTED.release()).get());
            pool.execute(() -> STARTED.release());
            STARTED.acquire(2);
            assertThrows(RejectedExecutionException.class, () -> CompletableFuture.supplyAsync(() -> 1, pool));
            Runnable plain = () -> {};
            assertThrows(RejectedExecutionException.class, () -> pool.execute(plain));

            var running = pool.submit(() -> blocked());
            STARTED.acquire();
            assertThrows(TimeoutException.class, () -> pool.invokeAny(tasks, 1, TimeUnit.MILLISECONDS));
            assertTrue(pool.invokeAll(tasks, 1, TimeUnit.MILLISECONDS).getLast().isCancelled());
            var waiting = pool.submit(() -> STARTED.release());
            pool.shutdownNow();
            assertThrows(RejectedExecutionException.class, () -> pool.submit(() -> 1));
            assertFalse(pool.awaitTermination(1, TimeUnit.MILLISECONDS));
            GATE.release();
            pool.close();
            assertEquals(
                    List.of(1, true, 0),
                    List.of(running.resultNow(), waiting.isCancelled(), STARTED.availablePermits()));
        });
    }

    @MpiTest(ranks = 3)
    void aBodyThatThrowsReleasesTheWorkersAndOneThatReturnsWaitsForItsTasks(Intracomm world) {
        try {
            MpiExecutor.run(world, _ -> {
                throw new IOException("on purpose");
            });
            assertTrue(world.getRank() > 0);
        } catch (IOException _) {
            assertEquals(0, world.getRank());
        }
        List<CompletableFuture<Integer>> futures = new ArrayList<>();
        MpiExecutor.run(world, pool -> IntStream.range(0, 100).forEach(i -> futures.add(pool.submit(() -> i))));
        assertEquals(
                world.getRank() == 0 ? 4950 : 0,
                futures.stream().mapToInt(Future::resultNow).sum());
    }
}
