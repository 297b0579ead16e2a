package dev.verba.tests.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.verba.tests.process.cases.CaseRunner;
import dev.verba.tests.process.dynamic.Family;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tool in jobs of real processes. */
@Tag("slow")
class CheckedJobsTest {
    /** Rank 0 goes to Finalize, while the others wait for it. */
    public static final class Deserter {
        private Deserter() {}

        public static void main(String[] args) {
            MPI.InitThread(args, MPI.THREAD_MULTIPLE);
            if (MPI.COMM_WORLD.getRank() > 0) {
                MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, 0);
            }
            MPI.Finalize();
        }
    }

    @Test
    void aFindingIsShownOnceAndAloneEvenBesideAnotherTool(@TempDir Path folder) {
        Result job = Command.job(3, Deserter.class, "--tool", "check,profile", "--mca", "btl", "self,tcp")
                .in(folder)
                .run()
                .expectStatus(MPI.ERR_OTHER)
                .expectErrorOnce("[verba] check: deadlock: ")
                .expectErrorOnce("rank 0 in MPI_Finalize at CheckedJobsTest.java:")
                .expectErrorOnce(" in MPI_Recv at CheckedJobsTest.java:");
        assertFalse(job.err().contains("[verba] rank"), job::toString);
    }

    @Test
    void theProcessSuiteCausesNoError() throws ClassNotFoundException {
        List<String> cases = CaseRunner.allCases();
        Result job = Command.job(4, CaseRunner.class, "-ea", "--tool", "check")
                .arguments("shm")
                .arguments(cases.toArray())
                .timeout(Duration.ofMinutes(5))
                .run();
        assertEquals(4L * cases.size(), onlyWarned(job).out().lines().count());
    }

    @Test
    void spawnedJobsCauseNoError(@TempDir Path folder) throws IOException {
        onlyWarned(Command.job(2, Family.class, "-Dmca.mpi_tools=check")
                .arguments("shm", folder.toRealPath())
                .run());
    }

    private static Result onlyWarned(Result job) {
        job.expectStatus(0);
        assertEquals(
                List.of(),
                job.err()
                        .lines()
                        .filter(line -> !line.startsWith("[verba] check: warning: "))
                        .toList());
        return job;
    }
}
