package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example, run as the README says. */
@Tag("slow")
class JacobiTest {
    private static final Path CLASSES = Checkout.classPathOf(JacobiTest.class);

    @Test
    void runsOverSharedMemoryByDefault() {
        Result job = Command.mpiexec("-n", 4, "examples/Jacobi.java")
                .in(Checkout.path(""))
                .run();
        expectMatch(job, "101 x 101 cells, 2 x 2 ranks, 50 iterations", "shm");
        assertEquals("", job.err());
    }

    @Test
    void runsOverTcpWithoutSharedMemory() {
        Command job = Command.mpiexec("-n", 4, "--mca", "btl", "^shm", "examples/Jacobi.java");
        expectMatch(
                RdmaDevices.hiddenFrom(job).in(Checkout.path("")).run(),
                "101 x 101 cells, 2 x 2 ranks, 50 iterations",
                "tcp");
    }

    @Test
    void takesASizeThatTheRanksDoNotDivide() {
        Result job = Command.mpiexec("-n", 3, "-cp", CLASSES, "Jacobi", 5, 7).run();
        expectMatch(job, "5 x 5 cells, 3 x 1 ranks, 7 iterations", "shm");
    }

    @Test
    void isOneRankUnderPlainJava() {
        String library = Command.bin("verba-info", "--classpath")
                .run()
                .expectStatus(0)
                .out()
                .strip();
        Result job = Command.of(Path.of(System.getProperty("java.home"), "bin/java"))
                .arguments(
                        "--enable-native-access=ALL-UNNAMED", "-cp", library + File.pathSeparator + CLASSES, "Jacobi")
                .run();
        expectMatch(job, "101 x 101 cells, 1 x 1 ranks, 50 iterations", "self");
    }

    @Test
    void failsIfItsHalosAreLost() {
        Result job = Command.mpiexec("-n", 2, "--mca", "mpi_tools", "lossy", "-cp", CLASSES, "Jacobi")
                .run()
                .expectStatus(1);
        assertTrue(job.out().endsWith("The results DIFFER.\n"), job::toString);
    }

    private static void expectMatch(Result job, String heading, String transport) {
        List<String> lines = job.expectStatus(0).out().lines().toList();
        assertEquals(List.of(heading, "transport: " + transport), lines.subList(0, 2), job::toString);
        assertEquals("The results match.", lines.getLast(), job::toString);
    }
}
