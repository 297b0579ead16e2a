package dev.verba.hwtests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.hwtests.SecondLane;
import dev.verba.tests.process.failures.Mishaps;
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
import org.junit.jupiter.params.provider.EnumSource;

/** Plain {@code java} under other projects' launchers, on two hosts. */
@SecondLane
class LaunchersTest {
    private static final String PROGRAM = Hosts.java(Exchange.class);
    private static final String MPIRUN = "mpirun.openmpi --allow-run-as-root --mca plm_rsh_agent " + Hosts.ON;
    private static Hosts hosts;

    /** Each puts ranks 0 and 2 on node1, and rank 1 on node2, so that a host's ranks are not neighbours. */
    enum Launcher {
        SLURM_PMI2("srun --mpi=pmi2 -N 2 -n 3 -m cyclic"),
        SLURM_PMIX("srun --mpi=pmix -N 2 -n 3 -m cyclic"),
        HYDRA(Hosts.HYDRA + " -hosts node1,node2 -n 3"),
        OPEN_MPI(MPIRUN + " -H node1:2,node2:2 --map-by node --bind-to none -n 3");

        private final String command;

        Launcher(String command) {
            this.command = command;
        }

        Result run(String words) {
            return hosts.run(command + " " + words);
        }
    }

    @BeforeAll
    static void start() {
        hosts = Hosts.withSlurm();
    }

    @AfterAll
    static void stop() {
        hosts.close();
    }

    @AfterEach
    void noFileIsLeft() {
        assertEquals("", hosts.onBoth("find /dev/shm -mindepth 1 -print -delete"));
    }

    @ParameterizedTest
    @EnumSource
    void dataIsRightOverShmWithinAHostAndTcpBetween(Launcher launcher) {
        Result result =
                launcher.run("env VERBA_MCA_btl_base_verbose=1 " + PROGRAM).expectStatus(0);
        assertEquals(
                List.of("rank 0 on node1 is right", "rank 1 on node2 is right", "rank 2 on node1 is right"),
                result.sortedLines());
        result.expectErrorOnce("rank 0: link to rank 2 uses shm")
                .expectErrorOnce("rank 2: link to rank 0 uses shm")
                .expectErrorOnce("rank 0: link to rank 1 uses tcp")
                .expectErrorOnce("rank 1: link to rank 2 uses tcp");
        // Open MPI warns when it loses a race with the shell that it has started.
        assertTrue(
                result.err()
                        .lines()
                        .filter(line -> !line.contains("plm:rsh: Warning: setpgid"))
                        .allMatch(line -> line.contains(": link to rank ")),
                result::toString);
    }

    @ParameterizedTest
    @EnumSource
    void anExceptionEndsTheJob(Launcher launcher) {
        Result result = launcher.run(PROGRAM + " throw");
        assertNotEquals(0, result.status(), result::toString);
        assertTrue(result.err().matches("(?s).*\\[verba] rank 2: uncaught exception.*on purpose.*"), result::toString);
    }

    /** Slurm tells the others nothing, and on one host they have no socket that would close. */
    @Test
    void aKilledRankEndsTheJobUnderPmi2() {
        Result result = hosts.run("srun --mpi=pmi2 -K0 -N 1 -n 3 "
                + Hosts.java(Mishaps.class).replace(" -cp ", " -cp " + Checkout.classPathOf(Mishaps.class) + ":")
                + " hang");
        assertNotEquals(0, result.status(), result::toString);
        assertTrue(result.err().contains("[verba] rank 0: rank 1 has died"), result::toString);
    }

    /** Slurm's pmi2 kills the step and reports that, whatever status it is given. */
    @ParameterizedTest
    @CsvSource({"SLURM_PMI2, 137", "SLURM_PMIX, 7", "HYDRA, 7", "OPEN_MPI, 7"})
    void anAbortEndsTheJob(Launcher launcher, int status) {
        Result result = launcher.run(PROGRAM + " abort").expectStatus(status);
        assertTrue(result.err().contains("[verba] rank 2: "), result::toString);
    }

    @ParameterizedTest
    @EnumSource(names = {"SLURM_PMI2", "OPEN_MPI"})
    void aRankThatFailsInInitLeavesNoFileOnAnotherHost(Launcher launcher) {
        Result result =
                launcher.run("sh -c '[ $(hostname) = node1 ] || export VERBA_MCA_btl=rdma; exec " + PROGRAM + "'");
        assertNotEquals(0, result.status(), result::toString);
        result.expectErrorOnce("[verba] rank 1: Rank 1 has no usable transport");
    }

    @Test
    void theManualsBatchScriptRunsOurMpiexecThroughSrun(@TempDir Path folder) throws IOException {
        String manual = Files.readString(Checkout.path("docs/cluster.md"));
        int start = manual.indexOf("#!/bin/sh");
        Files.writeString(folder.resolve("job.sh"), manual.substring(start, manual.indexOf("```", start)));
        Files.writeString(
                folder.resolve("Main.java"),
                "class Main { public static void main(String[] args) throws Exception { " + Exchange.class.getName()
                        + ".main(args); } }");
        // sbatch --wait asks at ever longer intervals. No ssh server runs, so only srun can reach node2.
        Result result = hosts.run("cd " + folder + "; cp -r " + Checkout.classPathOf(Exchange.class) + " classes; PATH="
                + Checkout.path("bin") + ":$PATH; " + """
                sbatch --quiet --output=out job.sh
                while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done
                cat out
                scontrol show job | grep -A 3 JobName=job.sh | grep -o 'JobState=[A-Z]*'
                """);
        assertEquals(
                List.of(
                        "JobState=COMPLETED",
                        "rank 0 on node1 is right",
                        "rank 1 on node1 is right",
                        "rank 2 on node2 is right",
                        "rank 3 on node2 is right"),
                result.expectStatus(0).sortedLines());
    }

    @Test
    void ourMpiexecInAnAllocationEndsWithTheStatusOfAnAbort() {
        Result result =
                hosts.run("salloc --quiet -N 2 -n 2 " + Checkout.path("bin/mpiexec") + " " + PROGRAM + " abort");
        result.expectStatus(7).expectErrorOnce("[verba] rank 1");
    }

    /** Both start their daemons with srun, whose own PMI variables then reach the ranks. */
    @ParameterizedTest
    @CsvSource({"pmix, mpiexec.hydra", "pmi2, mpirun.openmpi --allow-run-as-root --bind-to none"})
    void twoProgramsRunUnderALauncherInsideAnAllocation(String plugin, String launcher) {
        String app = " -n 1 " + PROGRAM + " app ";
        Result result =
                hosts.run("SLURM_MPI_TYPE=" + plugin + " salloc --quiet -N 2 -n 2 " + launcher + app + ":" + app);
        assertEquals(
                List.of("rank 0 on node1 is right", "rank 0 runs 0", "rank 1 on node2 is right", "rank 1 runs 1"),
                result.expectStatus(0).sortedLines());
    }

    @Test
    void srunWithNoPluginIsRefusedRatherThanGivingLoneRanks() {
        Result result = hosts.run("srun --mpi=none -n 2 " + PROGRAM).expectStatus(1);
        assertEquals("", result.out());
        assertTrue(result.err().contains("Add --mpi=pmix or --mpi=pmi2"), result::toString);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VERBA_MCA_pmix_library=libm.so.6 | is not the PMIx library
            PMIX_NAMESPACE=gone              | PMIx server cannot be reached
            """)
    void aWrongLibraryOrNoServerIsAnErrorAndNoCrash(String variable, String message) {
        Result result = hosts.run("PMIX_RANK=1 " + variable + " " + PROGRAM).expectStatus(1);
        assertTrue(result.err().contains(message), result::toString);
        assertEquals("", result.out());
    }

    @Test
    void ranksEndWhenTheirPmixLauncherIsKilled() {
        String script = MPIRUN + " -H node1:2 -n 2 " + PROGRAM + " idle & echo $! >/run/mpirun.pid; wait";
        try (Running job = hosts.script(script).start()) {
            job.awaitOutput(out -> out.lines().count() == 2);
            List<ProcessHandle> ranks = job.handle()
                    .descendants()
                    .filter(process -> process.info().command().orElse("").endsWith("/java"))
                    .toList();
            assertEquals(2, ranks.size());
            hosts.on(1, "kill -9 $(cat /run/mpirun.pid)");
            job.await("the ranks' end", () -> ranks.stream().noneMatch(ProcessHandle::isAlive));
        }
    }
}
