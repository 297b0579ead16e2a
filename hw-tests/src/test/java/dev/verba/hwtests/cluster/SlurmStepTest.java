package dev.verba.hwtests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.hwtests.SecondLane;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our mpiexec on node1 of a real Slurm, whose one step leads to the agents of the other two nodes. */
@SecondLane
class SlurmStepTest {
    private static final String MPIEXEC = " " + Checkout.path("bin/mpiexec") + " ";
    private static final String IN_JOB = "salloc --quiet -N 3 -n 3" + MPIEXEC;
    private static Hosts hosts;

    @BeforeAll
    static void start() {
        hosts = Hosts.withSlurm(3);
    }

    @AfterAll
    static void stop() {
        hosts.close();
    }

    /** {@return the sorted output of a batch job} sbatch --wait would ask at ever longer intervals. */
    private static List<String> batch(String options, String command) {
        return hosts.script("cd /run; sbatch --quiet --output=out " + options + " --wrap \"$0\";"
                        + " while [ -n \"$(squeue --noheader)\" ]; do sleep 0.2; done; cat out")
                .arguments(command)
                .run()
                .expectStatus(0)
                .sortedLines();
    }

    @Test
    void oneStepServesAllNodesAndTheirRanksFindEachOther() {
        Result result = hosts.run("salloc --quiet -N 3 --ntasks-per-node=2" + MPIEXEC
                + "sh -c 'echo step ${SLURM_STEP_ID-none} of $SLURM_NTASKS; exec " + Hosts.java(Exchange.class) + "'");
        assertEquals(
                "rank 0 on node1 is right, rank 1 on node1 is right, rank 2 on node2 is right, rank 3 on node2 is right,"
                        + " rank 4 on node3 is right, rank 5 on node3 is right, step 0 of 6, step 0 of 6, step 0 of 6,"
                        + " step 0 of 6, step none of 6, step none of 6",
                String.join(", ", result.expectStatus(0).sortedLines()));
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            salloc | -N 3 -n 3 --gpus=6          | node1=0,1 node2=0,1 node3=0,1
            sbatch | -N 2 -n 2 --gpus=4          | node1=0,1 node2=0,1
            sbatch | -N 3 -n 3 --gpus=5          | node1=0,1 node2=0,1 node3=0
            sbatch | -N 2 -n 4 --gpus-per-task=1 | node1=0,1 node1=0,1 node2=0,1 node2=0,1
            sbatch | -N 2 -n 2 --gpus-per-node=1 | node1=0 node2=0
            """)
    void eachRankSeesTheJobsGpusOnItsNode(String command, String options, String expected) {
        String job = MPIEXEC + "sh -c 'echo $(hostname)=$CUDA_VISIBLE_DEVICES'";
        List<String> lines = command.equals("sbatch")
                ? batch(options, job)
                : hosts.run("salloc --quiet " + options + job).expectStatus(0).sortedLines();
        assertEquals(expected, String.join(" ", lines));
    }

    @Test
    void inputAndLongLinesPassWholeThoughTheNodesShareTheLine() {
        String program = "--stdin 2 --tag-output sh -c '[ $PMI_RANK != 2 ] || exec cat; for i in $(seq 20); do"
                + " seq -s, 30000; done'";
        Result result = hosts.run("for i in $(seq 20); do seq -s, 30000; done | " + IN_JOB + program
                + " | cut -d: -f2 | uniq -c | awk '{ print $1, length($2) }'");
        assertEquals("60 168893\n", result.expectStatus(0).out(), result::toString);
    }

    /** Slurm signals the agents, and node1 has none. */
    @Test
    void aSignalToTheJobsStepsReachesEveryRankOnce() {
        String script = "sh -c 'trap \"echo got $PMI_RANK; got=1\" USR1; echo $SLURM_JOB_ID;"
                + " until [ $got ]; do sleep 0.1 & wait; done; sleep 1'";
        try (Running job = hosts.script(IN_JOB + script).start()) {
            String id = job.awaitOutput(out -> out.lines().count() == 3)
                    .lines()
                    .findFirst()
                    .orElseThrow();
            hosts.run("scancel --signal=USR1 " + id).expectStatus(0);
            assertEquals(
                    List.of(id, id, id, "got 0", "got 1", "got 2"),
                    job.finish().expectStatus(0).sortedLines());
        }
    }

    @Test
    void oneAgentsDeathIsNoticedWhileTheStepGoesOn() {
        hosts.run(IN_JOB + "--mca plm_silence_limit 600 sh -c '[ $PMI_RANK != 1 ] || kill -9 $PPID; sleep 300'")
                .expectStatus(1)
                .expectErrorOnce("The host node2, with rank 1, was lost: its agent ended with status 137");
    }

    @Test
    void srunGetsTheUsersArguments() {
        hosts.run("OMPI_MCA_plm_slurm_args=--no-such-option " + IN_JOB + "true")
                .expectStatus(1)
                .expectErrorOnce("unrecognized option '--no-such-option'");
    }
}
