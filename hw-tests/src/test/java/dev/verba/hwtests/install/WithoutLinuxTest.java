package dev.verba.hwtests.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs with no /proc, /sys or /dev/shm, without Linux's own calls and commands, on JVMs that say they are on a Mac. */
class WithoutLinuxTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void prepare() {
        Command.bin("verba-info", "--java").run().expectStatus(0); // Builds what is stale while Linux is whole.
        Command.of("gcc", "-o", folder.resolve("without-calls"), Checkout.path("hw-tests/src/test/c/without-calls.c"))
                .run()
                .expectStatus(0);
    }

    private static Command command(String name, Object... arguments) {
        return Command.of("unshare", "--map-root-user", "--mount", Checkout.path("hw-tests/src/test/sh/without-linux"))
                .arguments(folder, Checkout.path("bin/" + name))
                .arguments(arguments)
                .variable("JAVA_HOME", System.getProperty("java.home"))
                .in(folder);
    }

    private static Command job(Object... options) {
        return command("mpiexec", "-n", 3, "-Dos.name=Mac OS X", "-Djava.io.tmpdir=" + folder.resolve("tmp"))
                .arguments(options)
                .arguments("-cp", Checkout.classPathOf(Everyday.class), Everyday.class.getName());
    }

    @ParameterizedTest
    @CsvSource({"'', shm", "^shm, tcp"})
    void messagesWindowsAndFilesWork(String btl, String transport) {
        Result result = job("--mca", "btl", btl).run().expectStatus(0);
        assertEquals(transport + ": message 41, window 6, file [0, 1, 2, 3]\n", result.out());
        assertEquals("", result.err());
        assertEquals(List.of(), List.of(folder.resolve("tmp").toFile().list()));
    }

    /** Linux's JDK lists processes through /proc, where a Mac's has another way. */
    @Test
    void aFailingRankStillEndsTheJob() {
        job().arguments("on purpose")
                .variable("KEEP_PROC", 1)
                .run()
                .expectStatus(1)
                .expectErrorOnce("on purpose");
    }

    @Test
    void theCommandsSayWhatIsMissing() {
        String report = command("verba-info").run().expectStatus(0).out();
        assertTrue(report.contains("no RDMA device"), report);
        job("--bind-to", "core").run().expectErrorOnce("Use --bind-to none");
    }
}
