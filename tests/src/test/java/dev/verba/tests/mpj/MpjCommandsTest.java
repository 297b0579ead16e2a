package dev.verba.tests.mpj;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which a program in the mpiJava API is compiled, started and ended. */
@Tag("slow")
class MpjCommandsTest {
    private static final String SUM = "sum 3840.0\n";

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() {
        MpjHome.javac(folder, "--release", 8, MpjHome.resource("Course.java"))
                .run()
                .expectStatus(0);
    }

    private static Result mpjrun(Object... arguments) {
        return MpjHome.mpjrun(folder, arguments).run();
    }

    @Test
    void optionsCountAfterTheClassAndOtherDashedWordsGoToTheJvm() {
        assertEquals(
                List.of("0 2 smpdev -v arguments | -v arguments | red", "1 2 smpdev -v arguments | -v arguments | red"),
                mpjrun("-Dshade=red", "-Xss2m", "Course", "-v", "-np", 2, "-psl", 1024, "arguments")
                        .expectStatus(0)
                        .sortedLines());
    }

    @Test
    void starterRunsAJarOnTheHostsOfAMachinesFile(@TempDir Path work) throws IOException {
        Command.of(Command.JAVA.resolveSibling("jar"), "cfe", work.resolve("app.jar"), "Course", "-C", folder, ".")
                .run()
                .expectStatus(0);
        Files.writeString(work.resolve("machines"), "localhost\r\n\r\nlocalhost\r\n127.0.2.1\r\n");
        for (String harmless : List.of("bin/mpjboot", "bin/mpjhalt")) {
            Command.of(MpjHome.FOLDER.resolve(harmless), "machines")
                    .in(work)
                    .run()
                    .expectStatus(0);
        }
        Result job = Command.of(Command.JAVA, "-jar", MpjHome.FOLDER.resolve("lib/starter.jar"))
                .arguments("--mca", "plm_rsh_agent", "sh -c 'exec $1'")
                .arguments("-np", 2, "-dev", "niodev", "-jar", "app.jar", "arguments")
                .in(work)
                .run();
        assertEquals(
                List.of("0 2 niodev arguments | arguments | null", "1 2 niodev arguments | arguments | null"),
                job.expectStatus(0).sortedLines());
    }

    @Test
    void fastMpjsLauncherAddsNoArguments() {
        Result job = Command.of(MpjHome.FOLDER.resolve("bin/fmpjrun"), "-np", 1, "-class", "Course", "arguments")
                .in(folder)
                .run();
        assertEquals("arguments | arguments | null\n", job.expectStatus(0).out());
    }

    @Test
    void underPlainJavaInitThrows() {
        assertEquals(
                "serial\n", java(MpjHome.JAR + ":.", "Course").expectStatus(0).out());
        Result stubs = java(MpjHome.JAR + ":.", "-Djdk.util.jar.version=8", "Course");
        assertEquals("serial\n", stubs.expectStatus(0).out());
    }

    private static Result java(String classPath, Object... arguments) {
        return Command.of(Command.JAVA, "-cp", classPath)
                .arguments(arguments)
                .in(folder)
                .run();
    }

    @Test
    void aClassPathWithBothApisIsRefused() throws IOException {
        Files.writeString(folder.resolve("Bare.java"), "void main(String[] args) { mpi.MPI.Init(args); }");
        for (String both : List.of(MpjHome.JAR + ":" + Checkout.library(), Checkout.library() + ":" + MpjHome.JAR)) {
            java(both, "Bare.java").expectStatus(1).expectErrorOnce("Keep only mpj.jar");
        }
    }

    @Test
    void mpiexecAndMpijavacSeeWhichApiAProgramUses(@TempDir Path work) throws IOException {
        Path source = MpjHome.resource("Course.java");
        assertEquals(
                SUM,
                Command.mpiexec("-n", 2, source, "multiply")
                        .run()
                        .expectStatus(0)
                        .out());
        Path main = Files.writeString(
                work.resolve("Main.java"), "void main(String[] args) throws Exception { Course.main(args); }");
        assertEquals(
                "",
                Command.bin("mpijavac", "-d", work, main, source)
                        .run()
                        .expectStatus(0)
                        .err());
        assertEquals(
                SUM,
                Command.mpiexec("-n", 2, "Main", "multiply")
                        .in(work)
                        .run()
                        .expectStatus(0)
                        .out());

        Files.writeString(main, "void main() { mpi.MPI.COMM_WORLD.Rank(); mpi.MPI.COMM_WORLD.Size(); misspelt(); }");
        Command.bin("mpijavac", main).run().expectStatus(1).expectErrorOnce("1 error");
        Command.mpiexec(main).run().expectStatus(1).expectErrorOnce("1 error");
        Command.mpiexec("--api", "verba", main).run().expectStatus(1).expectErrorOnce("3 errors");
    }

    @Test
    void standardInputReachesRankZero() {
        Result job = Command.of(
                        "sh", "-c", "echo 42 | \"$0\" -np 2 Course input", MpjHome.FOLDER.resolve("bin/mpjrun.sh"))
                .in(folder)
                .run();
        assertEquals("read 42\n", job.expectStatus(0).out());
    }

    @ParameterizedTest
    @CsvSource({"unfinalized", "listener"})
    void anUntidyEndIsNoFailure(String how) {
        assertEquals("", mpjrun("-np", 2, "Course", how).expectStatus(0).err());
    }

    @ParameterizedTest
    @CsvSource({
        "throw, 1, 'rank 1, in Send: The offset 1 and the count 2'",
        "abort, 7, called abort",
        "forsaken, 16, Course.fail(Course.java"
    })
    void aFailingProgramEndsTheJob(String how, int status, String text) {
        Result job = mpjrun("-np", 2, "Course", how).expectStatus(status);
        assertTrue(job.err().contains(text), job::toString);
    }

    /** Under load, the rank that waits may object before the other's exit is seen. */
    @Test
    void anExitBeforeFinalizeEndsTheJob() {
        assertNotEquals(0, mpjrun("-np", 2, "Course", "exit").status());
    }

    @Test
    void toolsNameTheProgramsOwnLines() throws IOException {
        Result checked =
                mpjrun("-np", 2, "--tool", "check", "Course", "multiply").expectStatus(0);
        assertEquals(List.of(SUM, ""), List.of(checked.out(), checked.err()));
        Result profiled =
                mpjrun("-np", 2, "--tool", "profile", "Course", "multiply").expectStatus(0);
        assertTrue(profiled.err().matches("(?s).*MPI_Bcast +2 .*Course.java:\\d+\\) +MPI_Isend.*"), profiled::toString);
        Files.writeString(folder.resolve("Stuck.java"), """
                void main(String[] args) {
                    mpi.MPI.Init(args);
                    mpi.MPI.COMM_WORLD.Send(new int[30_000], 0, 30_000, mpi.MPI.INT, 1 - mpi.MPI.COMM_WORLD.Rank(), 0);
                }
                """);
        mpjrun("-np", 2, "--tool", "check", "Stuck.java")
                .expectStatus(16)
                .expectErrorOnce("deadlock that only buffering hides")
                .expectErrorOnce("rank 1 in MPI_Send at Stuck.java:3");
    }
}
