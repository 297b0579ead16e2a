package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Waits whose judgement depends on all the threads of a process, or on another job. */
@Tag("slow")
class StallsTest {
    private static Result run(String how) {
        return Command.job(2, Stalls.class, "--timeout", 40).arguments(how).run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wildcard    | any rank, but all others that could send have already called MPI.Finalize
            threads     | any rank, but all others that could send have already called MPI.Finalize
            request     | rank 1, which has already called MPI.Finalize
            future      | rank 1, which has already called MPI.Finalize, in a request's future
            itself      | itself. That is a deadlock. Start one
            generalised | itself. That is a deadlock. Mark every
            unready     | itself. That is a deadlock. Mark every
            spawned     | rank 0 of a connected job
            """)
    void theJobEndsOnceNoThreadCanRun(String how, String awaited) {
        Result job = run(how).expectStatus(MPI.ERR_OTHER).expectErrorOnce("rank 0: waits for " + awaited);
        assertTrue(job.err().matches("(?s).*at [^\\n]*Stalls\\.(stall|lambda).*"), job::toString);
    }

    @ParameterizedTest
    @CsvSource({
        "platform, received 42",
        "virtual, received 42",
        "computing, received 42",
        "timer, received 42",
        "cancelled, cancelled true"
    })
    void aThreadThatCanStillEndTheWaitKeepsTheJobAlive(String how, String outcome) {
        assertEquals(outcome, run(how).expectStatus(0).out().strip());
    }
}
