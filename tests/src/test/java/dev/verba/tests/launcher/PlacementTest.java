package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Ranks run where the user asks, in real jobs. The hosts are loopback addresses, and scripts stand in for ssh and for the
 * schedulers' commands. The launcher's own tests have the many spellings.
 */
class PlacementTest {
    private static final String A = "127.0.0.2";
    private static final String B = "127.0.0.3";
    private static final String WHERE = "echo $PMI_RANK:${PRETEND_HOST:-launcher}";
    private static final String CPUS = "sed -n \"s/^Cpus_allowed_list:[[:space:]]*/$PMI_RANK:/p\" /proc/self/status";

    @TempDir
    Path folder;

    /** A line has the variable, its file, and the scheduler's command with the arguments that it must get. */
    @Tag("slow")
    @ParameterizedTest(name = "{0} and {2}")
    @CsvSource(delimiter = '|', textBlock = """
            PBS_NODEFILE                   | A,A,B,B                                 | pbs_tmrsh | A /bin/bash
            PBS_NODEFILE                   | A,A,B,B                                 | pbsdsh    | -h A /bin/bash
            LSB_DJOB_HOSTFILE              | A,A,B,B                                 | blaunch   | A /bin/sh
            PE_HOSTFILE                    | A 2 q@A UNDEFINED,B 2 q@B UNDEFINED     | qrsh      | -inherit A /bin/sh
            OMPI_MCA_orte_default_hostfile | A slots=2 port=2201,B slots=2           | ssh       | -p 2201 -T
            """)
    void eachSchedulersHostsAreReachedByItsOwnCommand(String variable, String lines, String tool, String arguments)
            throws IOException {
        standIn(tool);
        Result result = mpiexec("--stdin", 3, "sh", "-c", WHERE)
                .variable(variable, file("nodes", hosts(lines).replace(',', '\n')))
                .run()
                .expectStatus(0);
        assertEquals(List.of("0:" + A, "1:" + A, "2:" + B, "3:" + B), result.sortedLines());
        assertTrue(Files.readString(folder.resolve("got." + A)).startsWith(hosts(arguments)));
        try (Stream<Path> files = Files.list(folder)) {
            assertTrue(files.noneMatch(file -> file.toString().endsWith(".sh")));
        }
    }

    @Test
    void mpichsVariablesGiveTheHostsInOrderAndTheLoginItsArguments() throws IOException {
        standIn("pbs_tmrsh");
        Result result = mpiexec("-n", 5, "sh", "-c", WHERE)
                .variable("PBS_NODEFILE", file("nodes", "localhost\n" + A))
                .variable("HYDRA_HOST_FILE", file("hosts", hosts("A\nA\nlocalhost\nA\nlocalhost\n")))
                .variable("HYDRA_LAUNCHER_EXEC", standIn("login"))
                .variable("HYDRA_LAUNCHER_EXTRA_ARGS", "-p 2201")
                .run()
                .expectStatus(0);
        assertEquals(hosts("0:A 1:A 2:launcher 3:A 4:launcher"), String.join(" ", result.sortedLines()));
        assertEquals(hosts("-p 2201 A /bin/sh\n"), Files.readString(folder.resolve("got." + A)));
    }

    @Tag("slow")
    @Test
    void aStartThatCannotBeDoneEndsTheJobAndSaysWhy() throws IOException {
        mpiexec("-H", A, "-launcher", "lsf", "true").run().expectStatus(1).expectErrorOnce("no scheduler's job");
        executable("pbs_tmrsh", "echo 'not in the job' >&2; exit 3");
        mpiexec("true")
                .variable("PBS_NODEFILE", file("nodes", A))
                .run()
                .expectStatus(1)
                .expectErrorOnce("ended with status 3")
                .expectErrorOnce("not in the job");
    }

    @Tag("slow")
    @Test
    void aRankfileAndACpuSetBindRanksOnEveryHost() throws IOException {
        standIn("ssh");
        List<String> cores = mpiexec("-n", 2, "--bind-to", "core", "sh", "-c", CPUS)
                .run()
                .expectStatus(0)
                .sortedLines();
        String first = cores.get(0).substring(2);
        String second = cores.get(1).substring(2);
        int other = first.equals(second) ? 0 : 1; // A host may have one core.
        Path ranks = file("ranks", "rank 0=" + A + " slot=" + other + "\nrank 1=localhost slot=0\n");
        assertEquals(
                List.of("0:" + second, "1:" + first),
                mpiexec("-rf", ranks, "sh", "-c", CPUS).run().expectStatus(0).sortedLines());
        assertEquals(
                List.of("0:" + second),
                mpiexec("-n", 1, "--cpu-set", other, "--bind-to", "core", "sh", "-c", CPUS)
                        .run()
                        .expectStatus(0)
                        .sortedLines());
        Result refused = mpiexec("--cpu-set", 9999, "echo", "ran").run().expectStatus(2);
        assertEquals("", refused.expectErrorOnce("include core 9999").out());
    }

    @Test
    void aFileOfProgramsRunsAndWrappersGetOpenMpisVariables() throws IOException {
        Path wrapper = executable("wrapper", """
                echo $* $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE $OMPI_COMM_WORLD_LOCAL_RANK/$OMPI_COMM_WORLD_LOCAL_SIZE\\
                 $OMPI_COMM_WORLD_NODE_RANK $OMPI_UNIVERSE_SIZE $OMPI_NUM_APP_CTX: $OMPI_APP_CTX_NUM_PROCS""");
        Path programs = file("job", "-np 1 " + wrapper + " boss // one\r\n\r\n-np 2 wrapper hand # two\r\n");
        assertEquals(
                List.of("boss 0/3 0/3 0 5 2: 1 2", "hand 1/3 1/3 1 5 2: 1 2", "hand 2/3 2/3 2 5 2: 1 2"),
                mpiexec("-H", "localhost:5", "--app", programs)
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }

    @Tag("slow")
    @Test
    void optionsChangeWhatIsShown() throws IOException {
        String both = "echo out; echo err >&2";
        Result result = mpiexec("-n", 1, "--output", "tag,timestamp,merge", "--display", "map,bind", "sh", "-c", both)
                .run()
                .expectStatus(0)
                .expectErrorOnce(": ranks 0");
        assertTrue(
                result.out().matches("(?s)(\\w{3} \\w{3} [ \\d:]{16}\\[1,0]<std(out|err)>:[^\n]+\n){3}"),
                result::toString);
        file("all", "old");
        result = mpiexec("-n", 2, "-prepend-pattern", "%r> ", "-outfile-pattern", "all", "-errfile-pattern", "e.%r")
                .arguments("sh", "-c", both)
                .run()
                .expectStatus(0);
        assertEquals("", result.out() + result.err());
        assertEquals(
                List.of("0> out", "1> out"),
                Files.readAllLines(folder.resolve("all")).stream().sorted().toList());
        assertEquals("1> err\n", Files.readString(folder.resolve("e.1")));
        mpiexec("--do-not-launch", "--bind-to", "core:REPORT", "touch", "ran")
                .run()
                .expectStatus(0);
        assertFalse(Files.exists(folder.resolve("ran")));
    }

    @Tag("slow")
    @Test
    void spawnedRanksFollowTheirHintsOrFillTheUniverse() throws IOException {
        standIn("ssh");
        file("more", B + " slots=1\n");
        Path source = file("Boss.java", """
                import mpi.*;
                public class Boss {
                    public static void main(String[] args) {
                        MPI.Init(args);
                        if (args.length > 0) {
                            System.out.println(args[0] + " " + System.getenv().getOrDefault("PRETEND_HOST", "launcher")
                                    + " " + System.getenv("OMPI_COMM_WORLD_LOCAL_SIZE"));
                            Intercomm parent = Intercomm.getParent();
                            parent.barrier();
                            parent.disconnect();
                        } else {
                            spawn("free", "", (Integer) MPI.COMM_WORLD.getAttr(MPI.UNIVERSE_SIZE) - 1);
                            spawn("host", "127.0.0.2", 1);
                            spawn("hostfile", "more", 1);
                            MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
                            try {
                                spawn("host", "127.0.0.9", 1);
                            } catch (MPIException e) {
                                System.out.println("refused " + (e.getErrorClass() == MPI.ERR_SPAWN));
                            }
                        }
                        MPI.Finalize();
                    }
                    static void spawn(String hint, String value, int ranks) {
                        Info info = new Info();
                        if (!value.isEmpty()) info.set(hint, value);
                        Intercomm children = MPI.COMM_SELF.spawn("java", new String[] {"Boss", hint}, ranks, info, 0, null);
                        children.barrier();
                        children.disconnect();
                    }
                }
                """);
        assertEquals(
                List.of(
                        "free " + A + " 1",
                        "free launcher 1",
                        "host " + A + " 1",
                        "hostfile " + B + " 1",
                        "refused true"),
                mpiexec("-H", "localhost:2," + A, "-n", 1, source)
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }

    private Command mpiexec(Object... arguments) {
        return Command.mpiexec(arguments)
                .in(folder)
                .variable("HOME", folder)
                .variable("PATH", folder + ":" + System.getenv("PATH"));
    }

    /** It notes its arguments and runs the command here, as any of the two hosts. PBS's pass on no input or output. */
    private Path standIn(String name) throws IOException {
        return executable(name, """
                words=$*
                until case $1 in 127.*) ;; *) false ;; esac; do shift; done
                case $1 in *.[23]) ;; *) exit 255 ;; esac
                echo "$words" >"${0%/*}/got.$1"
                export PRETEND_HOST="$1"
                shift
                case $0 in */pbs*) exec </dev/null >/dev/null ;; esac
                exec "$@"
                """);
    }

    private Path executable(String name, String script) throws IOException {
        return Files.setPosixFilePermissions(
                file(name, "#!/bin/sh\n" + script), PosixFilePermissions.fromString("rwx------"));
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static String hosts(String text) {
        return text.replaceAll("\\bA\\b", A).replaceAll("\\bB\\b", B);
    }
}
