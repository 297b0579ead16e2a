package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What ranks get when the launcher gets a signal. Rank 1 runs behind an agent. */
class SignalsTest {
    private static Command onTwoHosts(Object... words) {
        return Command.mpiexec("--mca", "plm_rsh_agent", "sh -c 'exec $1'", "-H", "localhost,127.0.2.1")
                .arguments(words);
    }

    private static Command saver(boolean wrapped, Object... options) {
        Command job = onTwoHosts(options).arguments("--mca", "btl", "self,tcp");
        String classes = Checkout.classPathOf(Saver.class).toString();
        String script = "\"$0\" --enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -cp \"$CLASSPATH:" + classes
                + "\" \"$@\"; echo went on";
        return (wrapped ? job.arguments("sh", "-c", script, Command.JAVA) : job.arguments("-cp", classes))
                .arguments(Saver.class.getName());
    }

    private static List<Long> awaitRanks(Running job) {
        return job.awaitOutput(out -> out.split("ready \\d+\n", -1).length == 3)
                .lines()
                .map(line -> Long.parseLong(line.substring("ready ".length())))
                .toList();
    }

    private static void kill(String signal, long pid) {
        Command.of("sh", "-c", "kill -s " + signal + " " + pid).run().expectStatus(0);
    }

    @Test
    void scriptsOnEveryHostGetEachSignalOnceAndTheJobGoesOn() {
        String script = "for s in USR1 USR2 ALRM XCPU; do trap \"echo $s $PMI_RANK; n=\\$((n + 1))\" $s; done; n=0;"
                + " echo ready $$; while [ $n -lt 4 ]; do sleep 0.05 & wait; done; true";
        try (Running job = onTwoHosts("--forward-signals", "SIGXCPU", "sh", "-c", script)
                .variable("OMPI_MCA_odls_base_signal_direct_children_only", 1)
                .start()) {
            awaitRanks(job);
            for (String signal : List.of("USR1", "USR2", "ALRM", "XCPU")) {
                kill(signal, job.handle().pid());
                job.awaitOutput(out -> out.contains(signal + " 0") && out.contains(signal + " 1"));
            }
            Result result = job.finish().expectStatus(0);
            assertEquals(10, result.out().lines().count(), result::toString);
            assertEquals("", result.err());
        }
    }

    @ParameterizedTest(name = "under a script: {0}")
    @CsvSource({"false", "true"})
    @Tag("slow")
    void aJavaRankGetsThemIfItHasAHandlerAndIsElseUnharmed(boolean wrapped) {
        try (Running job = saver(wrapped).arguments("handler").start()) {
            List<Long> ranks = awaitRanks(job);
            for (String signal : List.of("USR1", "USR2")) {
                kill(signal, job.handle().pid());
                job.awaitOutput(out -> out.contains("got " + signal));
                if (!wrapped) { // As a scheduler may.
                    ranks.forEach(rank -> kill(signal, rank));
                    job.awaitOutput(out -> out.split("got " + signal, -1).length == 3);
                }
            }
            assertTrue(ranks.stream().allMatch(rank -> ProcessHandle.of(rank).isPresent()));
            kill("TERM", job.handle().pid());
            assertEquals(
                    "[verba] mpiexec was told to stop, so the job was ended.\n",
                    job.finish().expectStatus(143).err());
        }
    }

    /** Rank 0 has no hook, so rank 1 loses its link while it saves. */
    @ParameterizedTest(name = "under a script: {0}")
    @CsvSource({"false", "true"})
    @Tag("slow")
    void aShutdownHookHasTheTimeThatTheParameterGives(boolean wrapped) {
        try (Running job = saver(wrapped, "--mca", "odls_base_sigkill_timeout", 600)
                .arguments("hook", 2500)
                .start()) {
            awaitRanks(job);
            kill("TERM", job.handle().pid());
            Result result = job.finish().expectStatus(143);
            assertTrue(result.out().contains("saved"), result::toString);
            assertFalse(result.out().contains("went on"), result::toString);
        }
    }

    @Test
    @Tag("slow")
    void soItHasWhenASchedulerSignalsTheRanksThemselves() {
        try (Running job = saver(false, "--mca", "odls_base_sigkill_timeout", 600)
                .arguments("hook", 2500)
                .start()) {
            List<Long> ranks = awaitRanks(job);
            ranks.stream()
                    .map(rank -> ProcessHandle.of(rank).orElseThrow())
                    .sorted(Comparator.comparing(
                            rank -> rank.parent().orElseThrow().equals(job.handle())))
                    .forEach(ProcessHandle::destroy);
            Result result = job.finish().expectStatus(143);
            assertTrue(result.out().contains("saved"), result::toString);
        }
    }

    @Test
    @Tag("slow")
    void byDefaultARankHasMoreThanASecondAndIsThenKilled() {
        try (Running job =
                onTwoHosts("sh", "-c", "trap '' TERM; echo ready $$; sleep 300").start()) {
            awaitRanks(job);
            long start = System.nanoTime();
            kill("TERM", job.handle().pid());
            job.finish().expectStatus(143);
            assertTrue(System.nanoTime() - start > 1_500_000_000);
        }
    }

    @Test
    @Tag("slow")
    void aSuspendedJobOutlastsTheSilenceLimitAndResumes() throws InterruptedException {
        String script = "trap 'exit 0' USR1; echo ready $$; sleep 300 & wait";
        try (Running job =
                onTwoHosts("--mca", "plm_silence_limit", 4, "sh", "-c", script).start()) {
            long launcher = job.handle().pid();
            List<Long> all =
                    Stream.concat(awaitRanks(job).stream(), Stream.of(launcher)).toList();
            kill("TSTP", launcher);
            try {
                job.await("all to stop", () -> all.stream().allMatch(SignalsTest::isStopped));
                Thread.sleep(6000);
            } finally {
                kill("CONT", launcher);
            }
            job.await("all to go on", () -> all.stream().noneMatch(SignalsTest::isStopped));
            kill("USR1", launcher);
            job.finish().expectStatus(0);
        }
    }

    @Test
    void aSignalThatCannotBeForwardedIsRefused() {
        Command.mpiexec("--mca", "ess_base_forward_signals", "SIGKILL", "true")
                .run()
                .expectStatus(2)
                .expectErrorOnce("XCPU");
    }

    private static boolean isStopped(long pid) {
        try {
            return Files.readString(Path.of("/proc/" + pid + "/status")).contains("State:\tT");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
