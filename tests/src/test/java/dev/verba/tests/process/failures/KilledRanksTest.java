package dev.verba.tests.process.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import dev.verba.tests.support.TestedTransports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs that outlive real deaths. {@code -Dverba.kills=N} runs the {@link Ordeal} N times over each transport. */
@Tag("slow")
class KilledRanksTest {
    static Stream<Arguments> ordeals() {
        return TestedTransports.names()
                .flatMap(transport -> IntStream.rangeClosed(1, Integer.getInteger("verba.kills", 2))
                        .mapToObj(seed -> Arguments.of(transport, seed)));
    }

    @ParameterizedTest
    @MethodSource("ordeals")
    void theSurvivorsEndCleanlyWithTheRightData(String transport, int seed) {
        Result job = Command.job(Ordeal.RANKS, Ordeal.class, "--with-ft", "ulfm", "--mca", "btl", "self," + transport)
                .arguments(seed)
                .run()
                .expectStatus(0);
        assertEquals(Ordeal.output(seed), job.sortedLines(), job::toString);
        assertEquals(
                Ordeal.victims(seed).stream()
                        .map(KilledRanksTest::obituary)
                        .sorted()
                        .toList(),
                job.err().lines().sorted().toList());
    }

    private static String obituary(int rank) {
        return "[verba] rank " + rank
                + " was killed by signal 9 (SIGKILL, status 137), and the job goes on without it.";
    }

    @Test
    void theSolverFinishesFromItsCheckpoint() {
        Result job = Command.job(4, "ResilientHeat", "--with-ft", "ulfm")
                .arguments(0, 1)
                .in(Checkout.path(""))
                .run()
                .expectStatus(0);
        assertEquals(
                List.of(
                        "2 ranks go on from the checkpoint of step 180.",
                        "3 ranks go on from the checkpoint of step 120.",
                        "400 steps, finished on 2 ranks. The results match."),
                job.sortedLines());
    }

    private static Command tolerant(int ranks, Object... options) {
        return Command.mpiexec("-n", ranks, "--with-ft", "ulfm")
                .arguments(options)
                .arguments("-cp", Checkout.classPathOf(Mishaps.class), Mishaps.class.getName());
    }

    @Test
    void aReplacementIsSpawnedAndMergedInAndReplacedInTurn() {
        Result job = tolerant(3).arguments("replace").run().expectStatus(0);
        assertEquals("[1, 2, 20]\n", job.out());
        assertEquals(2, job.err().lines().count(), job::toString);
    }

    /** {@code -Dverba.pause=30} outlasts the launcher's patience with a silent host. */
    @Test
    void aStoppedRankIsNotDead() {
        Result job = tolerant(2, "--mca", "btl", "self,tcp")
                .arguments("pause", Integer.getInteger("verba.pause", 3))
                .run()
                .expectStatus(0);
        assertEquals("2 live, 0 dead\n".repeat(2), job.out());
    }

    @Test
    void aWindowOutlivesTheHolderOfItsLockAndAToolStandsAside(@TempDir Path folder) {
        Result job = tolerant(3, "--tool", "profile")
                .arguments("window")
                .in(folder)
                .run()
                .expectStatus(0);
        assertEquals("2 have freed it\n".repeat(2), job.out());
    }

    @Test
    void ranksThatShareMemoryRecoverWhileTheLauncherIsStopped() {
        assertEquals(
                "4\n4\n",
                tolerant(3).arguments("unwatched").run().expectStatus(0).out());
    }

    @Test
    void anAbortIsNoDeathToRecoverFrom() {
        assertEquals("", tolerant(2).arguments("abort").run().expectStatus(7).out());
    }

    @Test
    void aJobWithNoSurvivorHasFailed() {
        tolerant(1).arguments("die").run().expectStatus(137).expectErrorOnce("No rank has survived");
    }

    @Test
    void aParentThatHandlesErrorsOutlivesItsChildrenWithNoFlag() {
        Result job = Command.job(1, Mishaps.class).arguments("parent").run().expectStatus(0);
        assertEquals("outlived\n", job.out());
        job.expectErrorOnce(" child connected), rank 0 was killed by signal 9");
        job.expectErrorOnce(" child disconnected), rank 0 was killed by signal 9");
    }

    @Test
    void aServerOutlivesALoneClientAndRemovesItsFiles() throws IOException {
        try (Running server = Command.job(1, Mishaps.class).arguments("server").start()) {
            String port = server.awaitOutput(out -> out.endsWith("\n")).strip();
            String classPath =
                    Command.bin("verba-info", "--classpath").run().out().strip()
                            + File.pathSeparator
                            + Checkout.classPathOf(Mishaps.class);
            Result client = Command.of(
                            Command.JAVA,
                            "--enable-native-access=ALL-UNNAMED",
                            "-cp",
                            classPath,
                            Mishaps.class.getName(),
                            "client",
                            port)
                    .run()
                    .expectStatus(137);
            Result outlived = server.finish().expectStatus(0);
            assertEquals(List.of(port, "outlived 1"), outlived.out().lines().toList(), client::toString);
            String job = outlived.err().replaceAll("(?s).*connected job \\((\\w+)\\).*", "$1");
            assertTrue(job.matches("\\w+"), job);
            try (Stream<Path> files = Files.list(JobFiles.folder())) {
                assertEquals(
                        List.of(),
                        files.filter(file -> file.toString().contains(job)).toList());
            }
        }
    }
}
