package dev.verba.tests.hook;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tools in a real process. The traces are whole, so a call that should be unseen would show. */
class ToolsTest {
    private static final String INIT = """
            > MPI_Init(String[])
            < String[]
            """;

    private static final String REST = """
            size 101
            > MPI_Isend(buffer, 1, INT, 0, 7) on world
            < Request
            > MPI_Recv([-1], 1, INT, 0, 7) on world
            < tag 7
            > MPI_Waitany(Request[])
            < 0
            received 42
            > MPI_Comm_set_errhandler(Errhandler) on world
            < null
            > MPI_Send([42], 1, INT, 5, 0) on world
            < error class 6
            caught error class 6
            > MPI_Finalize()
            < null
            """;

    @Test
    void theFirstToolSeesTheCallsAndWhatTheSecondMakesOfThem() {
        assertEquals(
                INIT + "> MPI_Comm_size() on world\n< 101\n" + REST,
                run("tracing,inflating").expectStatus(0).out());
    }

    @Test
    void theSecondToolSeesNeitherACallThatTheFirstReplacedNorTheFirstsOwn() {
        assertEquals(INIT + REST, run("Inflating, tracing").expectStatus(0).out());
    }

    @Test
    void toolsOnTheClassPathAreNotEvenLoadedUnlessChosen(@TempDir Path folder) throws IOException {
        Path log = folder.resolve("classes");
        assertEquals(
                "size 1\nreceived 42\ncaught error class 6\n",
                Command.job(1, Traced.class, "-Xlog:class+load:file=" + log + ":none")
                        .run()
                        .expectStatus(0)
                        .out());
        assertEquals(
                List.of("dev.verba.api.hook.Hook", "dev.verba.api.hook.ToolParams"),
                Files.readAllLines(log).stream()
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .filter(name -> name.matches(
                                "(mpi\\.tool\\.|mpi\\.Tool|dev\\.verba\\.(api\\.hook|api\\.tooling|tools)).*"))
                        .sorted()
                        .toList());
    }

    @Test
    @Tag("slow")
    void ranksWithDifferentToolsAreRefused() {
        Command.job(1, "limits.Fault")
                .arguments("none", ":", "-n", 1, "-Dmca.mpi_tools=profile")
                .arguments("-cp", Checkout.classPathOf(ToolsTest.class), "limits.Fault", "none")
                .run()
                .expectStatus(1)
                .expectErrorOnce("rank 1: mpi_tools is \"profile\" here, but \"\" on rank 0");
    }

    @Test
    void anUnknownToolIsRefusedWithTheKnownOnes() {
        Result job = run("tracing,tracer").expectErrorOnce("mpi_tools names \"tracer\"");
        assertNotEquals(0, job.status());
        assertTrue(job.err().matches("(?s).*\\[[^\n]*inflating[^\n]*tracing[^\n]*].*"), job::toString);
        assertFalse(job.out().contains("size"), job::toString);
    }

    private static Result run(String tools) {
        return Command.job(1, Traced.class, "--mca", "mpi_tools", tools).run();
    }
}
