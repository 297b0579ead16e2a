package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every way in which a job can end: its status, its one message, and that nothing is left. */
class JobEndTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            throw                  | 1   | ready             | rank 1: uncaught exception in thread "main": java.lang.IllegalStateException: deliberate
            throw-in-thread        | 1   | ready             | rank 1: uncaught exception in thread "worker"
            throw-past-own-handler | 1   | own handler       | rank 1: uncaught exception in thread "main"
            halt                   | 3   | ready             | rank 1 exited with status 3 before MPI.Finalize
            killed                 | 137 | ready             | rank 1 was killed by signal 9 (SIGKILL
            abort                  | 7   | still in a buffer | rank 1 gives up
            no-finalize            | 1   | ready             | rank 1 exited without calling MPI.Finalize
            """)
    @Tag("slow")
    void aFaultEndsTheJobAndLeavesNothing(String fault, int status, String output, String message) {
        try (Running job = Command.job(2, Scenario.class).arguments(fault).start()) {
            Result result = job.finish().expectStatus(status).expectErrorOnce(message);
            result.expectErrorOnce("rank ");
            assertTrue(result.out().contains(output), result::toString);
            Traces.awaitGone(job, result.out());
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            throw-before-init    | at dev.verba.tests.launcher.Scenario.throwWithAnotherThreadAlive
            throw-after-finalize | at dev.verba.tests.launcher.Scenario.throwWithAnotherThreadAlive
            no-init              | exited without calling MPI.Init
            """)
    @Tag("slow")
    void soDoesAFaultOutsideMpi(String fault, String message) {
        Command.job(2, Scenario.class)
                .arguments(fault)
                .run()
                .expectStatus(1)
                .expectErrorOnce("rank 1")
                .expectErrorOnce(message);
    }

    @Test
    void onlyTheFirstAbortIsShownAndItsStatusNeverWrapsToZero() {
        Result result =
                Command.job(3, Scenario.class).arguments("all-abort", 256).run();
        assertTrue(result.expectStatus(1).err().matches("rank [012] gives up\n"), result::toString);
    }

    @Test
    @Tag("slow")
    void anExceptionThatTheProgramHandlesEndsNothing() {
        Result result =
                Command.job(1, Scenario.class).arguments("handled").run().expectStatus(0);
        assertEquals("handled\n", result.out());
    }

    @Test
    @Tag("slow")
    void aFailureAfterFinalizeLetsTheOthersFinish() {
        Result result = Command.job(2, Scenario.class).arguments("late-failure").run();
        result.expectStatus(5).expectErrorOnce("rank 1 exited with status 5 after MPI.Finalize");
        assertEquals("the results\n", result.out());
    }

    @Test
    void aRankThatFailsAtOnceGivesItsStatusEvenIfOthersIgnoreSigterm() {
        Command.mpiexec("-n", 3, "sh", "-c", "trap '' TERM; [ $PMI_RANK = 2 ] && exit 3; sleep 300")
                .run()
                .expectStatus(3)
                .expectErrorOnce("rank 2 exited with status 3");
    }

    @Test
    void eachRankLeadsAGroupAndAllShareASessionWhereThatDecidesScheduling() throws IOException {
        // Fields 1, 5 and 6 in proc(5): the process, its group and its session.
        List<String[]> ranks = Command.mpiexec("-n", 2, "cut", "-d", " ", "-f", "1,5,6", "/proc/self/stat")
                .run()
                .expectStatus(0)
                .out()
                .lines()
                .map(line -> line.split(" ", -1))
                .toList();
        assertEquals(2, ranks.size());
        ranks.forEach(rank -> assertEquals(rank[0], rank[1]));
        Path autogroups = Path.of("/proc/sys/kernel/sched_autogroup_enabled");
        boolean bySession =
                Files.exists(autogroups) && Files.readAllLines(autogroups).contains("1");
        assertEquals(bySession, ranks.getFirst()[2].equals(ranks.getLast()[2]));
    }

    @Test
    void aJobThatSucceedsLeavesNoChildEither() {
        try (Running job =
                Command.mpiexec("-n", 2, "sh", "-c", "sleep 300 & echo pid $!").start()) {
            Traces.awaitGone(job, job.finish().expectStatus(0).out());
        }
    }

    @Test
    @Tag("slow")
    void aDaemonThatKeepsThePipesOpenDoesNotHoldTheJob() {
        String script = "echo $(setsid sh -c 'echo $$; exec sleep 300 >&2' &)";
        Result result = Command.mpiexec("-n", 1, "sh", "-c", script).run();
        ProcessHandle daemon =
                ProcessHandle.of(Long.parseLong(result.out().strip())).orElseThrow();
        daemon.destroy();
        result.expectStatus(0);
    }

    @Test
    @Tag("slow")
    void theTimeLimitEndsTheJob() {
        Command.mpiexec("-n", 2, "--timeout", 1, "sleep", 300)
                .run()
                .expectStatus(110)
                .expectErrorOnce("--timeout 1");
    }

    /** The shell holds the pipe open and never reads it. The second program ends by itself, with the pipe full. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({"yes", "head -c 100000 /dev/zero"})
    @Tag("slow")
    void theTimeLimitHoldsWhenNobodyReadsTheOutput(String program, @TempDir Path folder) {
        String script = "mkfifo pipe; exec 3<>pipe; \"$0\" -n 1 --timeout 1 " + program + " >pipe";
        Command.of("sh", "-c", script, Checkout.path("bin/mpiexec"))
                .in(folder)
                .run()
                .expectStatus(110)
                .expectErrorOnce("nobody reads the output");
    }

    @ParameterizedTest(name = "SIG{0}")
    @CsvSource({"INT, 130", "KILL, 137"})
    @Tag("slow")
    void aSignalToTheLauncherLeavesNothing(String signal, int status, @TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Waits.java"), """
                package dev.verba.tests.launcher;
                class Waits { public static void main(String[] args) throws Exception { Scenario.main(args); } }
                """);
        // A build that runs in the background hands down an ignored SIGINT.
        Command command = Command.of("env", "--default-signal=INT", Checkout.path("bin/mpiexec"), "-n", 2)
                .arguments("-cp", Checkout.classPathOf(Scenario.class), source, "wait");
        try (Running job = command.start()) {
            String output =
                    job.awaitOutput(text -> text.lines().filter("ready"::equals).count() == 2);
            Command.of("sh", "-c", "kill -s " + signal + " " + job.handle().pid())
                    .run()
                    .expectStatus(0);
            Result result = job.finish().expectStatus(status);
            Traces.awaitGone(job, output);
            List<String> expected = List.of("[verba] mpiexec was told to stop, so the job was ended.");
            assertEquals(
                    signal.equals("INT") ? expected : List.of(),
                    result.err().lines().toList());
        }
    }
}
