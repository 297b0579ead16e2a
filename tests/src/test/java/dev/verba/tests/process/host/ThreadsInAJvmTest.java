package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.process.Counters;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.time.Duration;
import java.util.List;
import mpi.MPI;
import mpi.ThreadRanks;
import org.junit.jupiter.api.Test;

/** What ranks that are threads owe to the state of their whole JVM. */
class ThreadsInAJvmTest {
    static final class Program {
        public static void main(String[] args) {
            MPI.Init(args);
            ThreadRanks.of(3).within(Duration.ofNanos(1)).run(world -> {
                int ranks = world.allReduce(1, MPI.SUM);
                if (world.getRank() == 0) {
                    IO.println("threads: " + ranks);
                }
            });
            IO.println("process: " + MPI.COMM_WORLD.getSize());
            MPI.Finalize();
        }
    }

    static final class Swapping {
        private Swapping() {}

        public static void main(String[] args) {
            ThreadRanks.of(2).with("mpi_show_counters", "true").run(_ -> Swap.main(args));
        }
    }

    @Test
    void theyCopyLongMessagesOnceAsProcessesDo() {
        Result job = Command.of(Command.JAVA, "-XX:TieredStopAtLevel=1")
                .arguments("-cp", System.getProperty("java.class.path"), Swapping.class.getName())
                .run()
                .expectStatus(0);
        assertEquals(List.of(1L, 1L), Counters.of(job, "direct_sends"), job::toString);
        assertTrue(Counters.of(job, "shm_single_copies").stream().anyMatch(copies -> copies > 0), job::toString);
    }

    @Test
    void theyHaveNoTimeLimitUnderADebuggerAndLiveBesideTheJvmsOwnRank() {
        Command java = Command.of(Command.JAVA, "-XX:TieredStopAtLevel=1")
                .arguments("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0")
                .arguments("-cp", System.getProperty("java.class.path"), Program.class.getName());
        assertEquals("threads: 3\nprocess: 1\n", java.run().expectStatus(0).out());
    }
}
