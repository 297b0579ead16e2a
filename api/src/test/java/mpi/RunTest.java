package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class RunTest {
    @MpiTest(ranks = 3)
    void itRunsTheProgramAndFinalizes() {
        int[] sum = {-1};
        MPI.run(new String[0], world -> sum[0] = world.allReduce(world.getRank() + 1, MPI.SUM));
        assertEquals(6, sum[0]);
        assertTrue(MPI.isFinalized());
    }

    @MpiTest(ranks = 2)
    void theProgramMayFinalize() {
        MPI.run(new String[0], _ -> MPI.Finalize());
        assertTrue(MPI.isFinalized());
    }

    @Test
    void aCheckedExceptionEndsTheJobWhileNoOtherRankIsInACallAndCannotBeSwallowed() {
        IOException thrown = new IOException("deliberate");
        RankFailedException failure = assertThrows(
                RankFailedException.class,
                () -> ThreadRanks.of(3).run(_ -> {
                    try {
                        MPI.run(new String[0], world -> {
                            if (world.getRank() == 2) {
                                throw thrown;
                            }
                            new CountDownLatch(1).await();
                        });
                    } catch (Throwable _) {
                        // The job has ended all the same.
                    }
                }));
        assertEquals(2, failure.getRank());
        assertSame(thrown, failure.getCause());
        assertEquals(0, failure.getSuppressed().length);
    }
}
