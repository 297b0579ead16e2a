package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaOptionsTest {
    static final class Show {
        private Show() {}

        public static void main(String[] args) {
            System.out.println(System.getProperty("a") + " " + System.getProperty("b"));
        }
    }

    static final class Settings {
        private Settings() {}

        public static void main(String[] args) {
            Runtime jvm = Runtime.getRuntime();
            String collector =
                    ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName();
            System.out.println(jvm.availableProcessors() + "|" + jvm.maxMemory() + "|" + collector + "|"
                    + System.getProperty("a"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Da=it's \"a\" \\ #b", "-Xmx200m"})
    void ranksShareOutTheProcessorsAndAFileGivesPlainJavaTheSame(String option, @TempDir Path folder)
            throws IOException {
        String underMpiexec = Command.job(2, Settings.class, option)
                .run()
                .expectStatus(0)
                .sortedLines()
                .getFirst();
        int share = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        assertTrue(underMpiexec.startsWith(share + "|"), underMpiexec);
        assertTrue(option.startsWith("-D") || underMpiexec.contains("G1"), underMpiexec);
        Result options = Command.bin("verba-info", "--java-options", option)
                .variable("SLURM_TASKS_PER_NODE", "1(x30),2")
                .run();
        Path file = Files.writeString(
                folder.resolve("jvm.args"), options.expectStatus(0).out());
        Result plain = Command.of(
                        Command.JAVA, "@" + file, "-cp", Checkout.classPathOf(Settings.class), Settings.class.getName())
                .run();
        assertEquals(underMpiexec + "\n", plain.expectStatus(0).out());
        assertEquals("", plain.err());
    }

    @Test
    void theVariableReachesRanksSilentlyAndYieldsToTheCommandLine() {
        Result job = Command.job(1, Show.class, "-Db=line")
                .variable("VERBA_JAVA_OPTIONS", " -Da=variable\t-Db=variable -XX:+UseParallelGC")
                .run()
                .expectStatus(0);
        assertEquals("variable line\n", job.out());
        assertEquals("", job.err());
    }
}
