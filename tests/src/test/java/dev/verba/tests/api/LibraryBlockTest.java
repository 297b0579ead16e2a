package dev.verba.tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.time.Duration;
import java.util.List;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ways out of {@code try (Library library = MPI.start(args))}, in real processes. */
class LibraryBlockTest {
    static final class Program {
        private Program() {}

        public static void main(String[] args) throws InterruptedException {
            try (Library library = MPI.start(args);
                    Win win = Win.allocate(8, 1, null, library.world())) {
                Intracomm world = library.world();
                if (world.getRank() == 1 && args[0].equals("late")) {
                    Thread.sleep(Duration.ofSeconds(4)); // Longer than an exception is given to end the job.
                } else if (world.getRank() == 1) {
                    throw new IllegalStateException("deliberate failure");
                }
                world.barrier();
                win.fence(0);
            } catch (IllegalStateException e) {
                if (args[0].equals("uncaught")) {
                    throw e;
                }
                Thread.sleep(Duration.ofDays(1));
            }
            System.out.println(MPI.isFinalized());
        }
    }

    private static Result run(String way) {
        return Command.job(2, Program.class).arguments(way).run();
    }

    @Test
    void anExceptionAbortsTheJobAndIsShown() {
        run("uncaught")
                .expectStatus(1)
                .expectErrorOnce("[verba]")
                .expectErrorOnce("[verba] rank 1")
                .expectErrorOnce("IllegalStateException: deliberate failure");
    }

    @Test
    @Tag("slow")
    void soDoesOneThatIsCaughtOutsideTheBlock() {
        run("caught").expectStatus(1).expectErrorOnce("[verba] rank 1: left the block of MPI.start by an exception");
    }

    @Test
    @Tag("slow")
    void aLateRankIsWaitedFor() {
        assertEquals(List.of("true", "true"), run("late").expectStatus(0).sortedLines());
    }
}
