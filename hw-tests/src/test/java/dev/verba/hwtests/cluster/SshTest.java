package dev.verba.hwtests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.hwtests.SecondLane;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our mpiexec on node1, reaching node2 through a real sshd. */
@SecondLane
class SshTest {
    private static final String MPIEXEC =
            Checkout.path("bin/mpiexec") + " --mca plm_rsh_agent 'ssh -F /run/ssh/config' ";

    /** Ranks that are no Java programs, so that only the launcher can end them. Each makes a file of the job's. */
    private static final String WAITING = " sh -c 'touch /dev/shm/verba-$VERBA_JOB_ID-$PMI_RANK;"
            + " echo $PPID >/run/local/parent; echo ready; sleep 300; exit'";

    private static final String TRACES = "find /dev/shm /run/local -name 'verba-????????????????-*';"
            + " grep -lsa 'VERBA_JOB_I[D]=' /proc/[0-9]*/environ || true;"
            + " grep -lsa 'Mpiexe[c]' /proc/[0-9]*/cmdline || true";

    private static Hosts hosts;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        hosts = Hosts.withSshd();
    }

    @AfterAll
    static void stop() {
        hosts.close();
    }

    @AfterEach
    void nothingIsLeft() {
        try (Running patience = hosts.script("cat").start()) {
            patience.await(
                    "the job's processes and files to go",
                    () -> hosts.onBoth(TRACES).isEmpty());
        }
    }

    @Test
    void aSourceFileRunsOnBothHostsWithTheUsersWordsInputAndFolder() throws IOException {
        Files.writeString(folder.resolve("Show.java"), """
                import mpi.*;
                void main(String[] args) throws Exception {
                    MPI.Init(args);
                    int rank = MPI.COMM_WORLD.getRank();
                    int[] sum = {rank + 1};
                    MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
                    String words = List.of(args) + System.getenv("A") + System.getenv("OURS");
                    IO.println(String.join("|", "" + rank, MPI.getProcessorName(), "" + sum[0], words.replace('\\n', '/'),
                            new String(System.in.readAllBytes()), Path.of("").toAbsolutePath().toString()));
                    MPI.Finalize();
                }
                """);
        Result result = hosts.script("cd " + folder + "; printf typed | LC_ALL=C.UTF-8 OURS=\"it's\" " + MPIEXEC
                        + "--host root@node2:2,node1 --mca plm_rsh_args '-p 2000' --mca btl_base_verbose 1 -x A=b=c"
                        + " --mca coll_hcoll_enable 0 --mca mtl ^ofi Show.java \"$@\" \"$(printf '\\303\\251')\"")
                .arguments("sh", "", "a  b", "'\"", "$HOME `id` *\n;")
                .run()
                .expectStatus(0);
        String words = "|6|[, a  b, '\", $HOME `id` */;, \u00e9]b=cit's|";
        assertEquals(
                List.of(
                        "0|node2" + words + "typed|" + folder,
                        "1|node2" + words + "|" + folder,
                        "2|node1" + words + "|" + folder),
                result.sortedLines());
        result.expectErrorOnce("rank 1: link to rank 0 uses shm").expectErrorOnce("no meaning here");
    }

    @Test
    void oneAgentServesAHostAndTheSecretIsOnNoCommandLine() throws IOException {
        Path hostfile = Files.writeString(folder.resolve("hosts"), "\r\nnode2\t# as many as it has cores\r\n");
        Result result = hosts.run(MPIEXEC + "--hostfile " + hostfile + " -n 3 sh -c 'echo $(hostname) $PPID"
                + " $(echo $VERBA_JOB_SECRET | grep -lsaf - /proc/[0-9]*/cmdline) ${#VERBA_JOB_SECRET}'");
        assertTrue(result.expectStatus(0).out().matches("(node2 \\d+ 64\n)\\1\\1"), result::toString);
    }

    @Test
    void muchInputAndOutputPassWholeBehindASlowReader() {
        Result result = hosts.run("seq 400000 | " + MPIEXEC + "--mca plm_silence_limit 4 --host node2:2 --tag-output"
                + " sh -c '[ $PMI_RANK = 0 ] && cat || seq 400000' | { sleep 6; awk -F: '$2 == ++n[$1] { right++ }"
                + " END { print right, NR }'; }");
        assertEquals("800000 800000\n", result.expectStatus(0).out(), result::toString);
        assertEquals("", result.err());
    }

    @Test
    void aRankThatExitsAtOnceIsNamedWithItsHost() {
        hosts.run(MPIEXEC + "-H node1 sleep 300 : -H node2 sh -c 'echo last words >&2; exit 3'")
                .expectStatus(3)
                .expectErrorOnce("last words")
                .expectErrorOnce("rank 1 exited with status 3, so the job was ended. It ran on node2.");
    }

    @Test
    void aRankOnAnotherHostSpawnsAndAllParentsReachTheChildren() {
        Result result = hosts.run(
                MPIEXEC + "-H node1,node2 -cp " + Checkout.classPathOf(Family.class) + " " + Family.class.getName());
        assertEquals(
                List.of("child on node2 got 3", "parent on node1 got 10", "parent on node2 got 10"),
                result.expectStatus(0).sortedLines());
    }

    @Test
    void aJobOnOneHostSpawnsItsSourceFileOnAFreeOneAtThatOnesPort() throws IOException {
        Files.writeString(folder.resolve("hosts"), "node1 slots=1\nnode2 slots=1 port=2000\n");
        Files.writeString(folder.resolve("Boss.java"), """
                import mpi.*;
                void main(String[] args) {
                    MPI.Init(args);
                    Intercomm other = args.length > 0
                            ? Intercomm.getParent()
                            : MPI.COMM_SELF.spawn("java", new String[] {"Boss", "child"}, 1, MPI.INFO_NULL, 0, null);
                    int[] number = {args.length + 5};
                    other.sendRecvReplace(number, 1, MPI.INT, 0, 0, 0, 0);
                    String login = System.getenv().getOrDefault("SSH_CONNECTION", "none");
                    IO.println(MPI.getProcessorName() + " " + number[0] + " " + login.replaceAll(".* ", ""));
                    other.disconnect();
                    MPI.Finalize();
                }
                """);
        Result result =
                hosts.run("cd " + folder + "; unset SSH_CONNECTION; " + MPIEXEC + "--hostfile hosts -n 1 Boss.java");
        assertEquals(
                List.of("node1 6 none", "node2 5 2000"), result.expectStatus(0).sortedLines());
    }

    /** Like PBS's own, the stand-in passes on no input, output or variables. */
    @Test
    void underPbsAnotherHostCallsBack() throws IOException {
        Files.writeString(folder.resolve("nodes"), "node2\nnode1\n");
        Files.writeString(
                folder.resolve("pbs_tmrsh"), "#!/bin/sh\nexec " + Hosts.ON + " \"$@\" </dev/null >/dev/null\n");
        Result result = hosts.run("cd " + folder + "; chmod +x pbs_tmrsh; seq 200000 | HOME=$PWD PATH=$PWD:$PATH"
                + " PBS_NODEFILE=nodes " + Checkout.path("bin/mpiexec") + " sh -c 'echo $(hostname) $(wc -l)'; ls -A");
        assertEquals(
                List.of("node1 0", "node2 200000", "nodes", "pbs_tmrsh"),
                result.expectStatus(0).sortedLines());
    }

    @Test
    void theTimeLimitShowsTheStacksOfEveryHost() {
        Result result = hosts.run(MPIEXEC + "-H node1,node2 --timeout 6 -cp " + Checkout.classPathOf(Family.class) + " "
                + Family.class.getName() + " stuck");
        result.expectStatus(110).expectErrorOnce("rank 0 on node1").expectErrorOnce("rank 1 on node2");
        assertTrue(
                result.err().matches("(?s).*node1 is here.*Family.main.*node2 is here.*Family.main.*"),
                result::toString);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -H nowhere                                                | Cannot start ranks on nowhere | Check the name
            -H node2 --mca plm_rsh_args '-p 1'                        | Cannot start ranks on node2   | Connection refused
            -H node2:auto --mca plm_rsh_args -oPubkeyAuthentication=no | Permission denied            | cannot answer prompts
            -H node2 --mca plm_rsh_args -oUserKnownHostsFile=/dev/null | Host key verification failed | cannot answer prompts
            -H node2 --wdir /run/local/only-here                      | started on node2              | no folder /run/local/only-here
            """)
    void whatKeepsAHostFromStartingIsSaid(String options, String what, String why) {
        hosts.run("mkdir -p /run/local/only-here; " + MPIEXEC + options + " true")
                .expectStatus(1)
                .expectErrorOnce(what)
                .expectErrorOnce(why);
    }

    @Test
    void aHostWithoutVerbaOrJavaSaysSo() {
        Path checkout = Checkout.path("");
        String install = "mkdir -p /run/local/verba; cp -RP " + checkout + "/bin " + checkout + "/etc " + checkout
                + "/launcher/target/lib /run/local/verba";
        String job =
                "VERBA_AOT=off /run/local/verba/bin/mpiexec --mca plm_rsh_agent 'ssh -F /run/ssh/config' -H node2 true";
        hosts.run(install + "; " + job).expectStatus(1).expectErrorOnce("Verba is not in /run/local/verba there");
        // Stands for a host on which none of the places that it knows has a JDK.
        hosts.on(2, install + "; sed -i '/^try() {/a return 0' /run/local/verba/bin/find-jdk");
        hosts.run(job).expectStatus(1).expectErrorOnce("on node2").expectErrorOnce("Verba needs a JDK 25");
    }

    @ParameterizedTest(name = "SIG{0}")
    @CsvSource({"INT, 130", "KILL, 137"})
    void aSignalToTheLauncherLeavesNothingOnAnyHost(String signal, int status) {
        try (Running job = waiting("")) {
            assertFalse(hosts.on(2, TRACES).isEmpty());
            hosts.on(1, "kill -s " + signal + " $(cat /run/local/parent)");
            job.finish().expectStatus(status);
        }
    }

    @Test
    void aKilledHostEndsTheJobAndIsNamed() {
        try (Running job = waiting("")) {
            hosts.on(2, "kill -9 $(cat /run/local/parent)");
            job.finish().expectStatus(1).expectErrorOnce("The host node2, with rank 1, rank 2, was lost");
        }
    }

    @Test
    void aHostThatIsCutOffEndsTheJobAndClearsUpByItself() {
        try (Running job = waiting("--mca plm_silence_limit 3")) {
            hosts.on(2, "ip route add blackhole 10.1.0.1");
            job.finish()
                    .expectStatus(1)
                    .expectErrorOnce("node2, with rank 1, rank 2, was lost: nothing came from it for 3 s");
            nothingIsLeft();
        } finally {
            hosts.on(2, "ip route del blackhole 10.1.0.1");
        }
    }

    private static Running waiting(String options) {
        // A build that runs in the background hands down an ignored SIGINT.
        Running job = hosts.script(
                        "env --default-signal=INT " + MPIEXEC + options + " -H node1,node2:2" + WAITING + "; exit")
                .start();
        job.awaitOutput(out -> out.lines().count() == 3);
        return job;
    }
}
