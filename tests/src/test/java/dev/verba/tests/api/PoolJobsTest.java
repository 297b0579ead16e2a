package dev.verba.tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.pool.MpiExecutor;
import mpi.pool.Mutex;
import mpi.pool.SharedCounter;
import mpi.pool.Turns;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The task pool among processes. */
@Tag("slow")
class PoolJobsTest {
    private static int die() throws IOException, InterruptedException {
        return new ProcessBuilder(
                        "sh", "-c", "kill -KILL " + ProcessHandle.current().pid() + "; sleep 5")
                .start()
                .waitFor();
    }

    /** Kills the first worker that comes to one of the items. */
    private static void mapThroughADeath(MpiExecutor pool, String marker) {
        List<Integer> squares = pool.map(IntStream.range(0, 5000), x -> {
            try {
                return x == 3000 && Files.createFile(Path.of(marker)) != null ? die() : x * x;
            } catch (FileAlreadyExistsException _) {
                return x * x;
            }
        });
        boolean isRight =
                squares.equals(IntStream.range(0, 5000).map(x -> x * x).boxed().toList());
        System.out.println(isRight + " with " + pool.workers());
    }

    private static void tell(CompletableFuture<?> future) {
        System.out.println(future.<Object>handle((value, e) -> e == null ? value : e.getMessage())
                .join());
    }

    public static final class Killed {
        public static void main(String[] args) {
            MPI.run(args, world -> {
                MpiExecutor.run(world, pool -> mapThroughADeath(pool, args[0]));
                MpiExecutor.run(world, pool -> {
                    pool.setMaxReruns(1);
                    tell(pool.submit(() -> die()));
                    tell(pool.submit(() -> "one is left"));
                    tell(pool.submit(() -> die()));
                    tell(pool.submit(() -> "none is left"));
                });
            });
        }
    }

    @Test
    void aKilledWorkersTasksRunAgainABoundedNumberOfTimes(@TempDir Path folder) {
        Result job = Command.job(5, Killed.class, "--with-ft", "ulfm")
                .arguments(folder.resolve("killed"))
                .run();
        assertTrue(
                job.out()
                        .matches(
                                "true with 3\n.*has died.* 1 reruns.*\none is left\n(All of the pool's workers.*\n){2}"),
                job.toString());
    }

    public static final class Spawning {
        public static void main(String[] args) {
            MPI.run(args, _ -> {
                MpiExecutor pool = MpiExecutor.spawn(2, MPI.INFO_NULL, "-Dflavour=mint");
                if (args.length > 0) {
                    mapThroughADeath(pool, args[0]);
                }
                // Finalize closes the pool.
                var _ = pool.submit(() -> System.out.println(System.getProperty("flavour")));
            });
        }
    }

    @Test
    void spawnedWorkersServeUntilFinalize() {
        Result job = Command.job(1, Spawning.class).run().expectStatus(0);
        assertEquals(List.of("mint\n", ""), List.of(job.out(), job.err()));
    }

    @Test
    void aSpawnedWorkerMayDieToo(@TempDir Path folder) {
        Result job = Command.job(1, Spawning.class, "--with-ft", "ulfm")
                .arguments(folder.resolve("killed"))
                .run();
        assertEquals(List.of("mint", "true with 1"), job.sortedLines(), job.toString());
    }

    public static final class Watched {
        public static void main(String[] args) {
            MPI.run(args, world -> {
                MpiExecutor.run(world, pool -> {
                    pool.map(IntStream.range(0, 12), x -> {
                        Thread.sleep(200);
                        return x;
                    });
                });
                try (SharedCounter counter = new SharedCounter(world);
                        Mutex mutex = new Mutex(world)) {
                    mutex.run(counter::next);
                    Turns.take(world, counter::next);
                    Turns.println(world, world.getRank() + " sees " + counter.get());
                }
            });
        }
    }

    @Test
    void theCheckerIsContentAndTheProfileNamesWhatTheProgramCalled(@TempDir Path folder) {
        Result job = Command.job(3, Watched.class, "--tool", "check,profile")
                .in(folder)
                .run()
                .expectStatus(0);
        assertTrue(job.out().startsWith("0 sees 6\n1 sees 6\n2 sees 6\n"), job.toString());
        String all = job.out() + job.err();
        assertFalse(all.matches("(?s).*(check:|MPI_Recv|MPI_Win_lock|of 12 tasks).*"), all);
        assertTrue(
                Stream.of("MpiExecutor.awaitTasks", "Mutex.lock", "Turns.take").allMatch(all::contains), all);
    }

    @Test
    void progressIsShownOnATerminal() {
        String line = Command.job(3, Watched.class).run().expectStatus(0).command().stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        String screen = Command.of("script", "-qec", line, "/dev/null")
                .variable("TERM", "xterm")
                .run()
                .expectStatus(0)
                .out();
        assertTrue(screen.matches("(?s).*\\d+ of 12 tasks \\(\\d+%\\).*12 tasks in 0:.*"), screen);
    }
}
