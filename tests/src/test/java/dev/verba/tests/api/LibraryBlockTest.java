package dev.verba.tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways out of {@code MPI.run} and of {@code try (Library library = MPI.start(args))}, in real processes. */
class LibraryBlockTest {
    static final class Run {
        private Run() {}

        public static void main(String[] args) {
            Thread.setDefaultUncaughtExceptionHandler((_, _) -> {});
            MPI.run(args, world -> {
                if (world.getRank() == 1) {
                    throw new IOException("deliberate failure");
                }
                Thread.sleep(Duration.ofDays(1));
            });
        }
    }

    static final class Block {
        private Block() {}

        public static void main(String[] args) throws InterruptedException {
            try (Library library = MPI.start(args);
                    Win win = Win.allocate(8, 1, null, library.world())) {
                Intracomm world = library.world();
                if (world.getRank() == 1 && args[0].equals("late")) {
                    Thread.sleep(Duration.ofSeconds(4));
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

    /** No rank has a link when the last two reach Finalize, where the launcher cannot be asked for an address. */
    static final class Strangers {
        private Strangers() {}

        public static void main(String[] args) {
            try (Library library = MPI.start(args)) {
                if (library.world().getRank() == 0) {
                    library.world().recvInt(MPI.ANY_SOURCE, 0);
                } else if (library.world().getRank() == 1) {
                    library.world().recvInt(0, 0);
                } else if (library.world().getRank() == 2) {
                    throw new IllegalStateException("deliberate failure");
                }
            }
        }
    }

    /** The poller is so late that Finalize gives way on the other rank, which then exits. */
    static final class LatePoller {
        private LatePoller() {}

        public static void main(String[] args) throws InterruptedException {
            try (Library library = MPI.start(args)) {
                for (int step = 0; library.world().getRank() == 1 && step < 1400; step++) {
                    var _ = library.world().iProbe(0, 0);
                    Thread.sleep(10);
                }
                System.out.println("done " + library.world().getRank());
            }
            System.exit(0);
        }
    }

    private static Result run(String way, Object... options) {
        return Command.job(2, Block.class, options).arguments(way).run();
    }

    @Test
    void runShowsAnExceptionWhileTheOthersCompute() {
        Command.job(2, Run.class)
                .run()
                .expectStatus(1)
                .expectErrorOnce("[verba] rank 1")
                .expectErrorOnce("IOException: deliberate failure")
                .expectErrorOnce("Run.lambda$main");
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"btl=shm", "btl=tcp", "mpi_tools=check", "mpi_tools=profile"})
    void anExceptionPassesTheBlockAndIsShown(String parameter) {
        run("uncaught", "--mca", parameter.replaceFirst("=.*", ""), parameter.replaceFirst(".*=", ""))
                .expectStatus(1)
                .expectErrorOnce("[verba] rank 1: uncaught")
                .expectErrorOnce("IllegalStateException: deliberate failure");
    }

    @Test
    @Tag("slow")
    void soItDoesAmongRanksWithNoLinks() {
        Command.job(4, Strangers.class, "--mca", "btl", "tcp")
                .run()
                .expectStatus(1)
                .expectErrorOnce("[verba] rank 2: uncaught");
    }

    @Test
    @Tag("slow")
    void oneThatIsCaughtOutsideLeavesNobodyWaiting() {
        run("caught").expectStatus(16).expectErrorOnce("[verba] rank 1: has closed a window or a file");
    }

    @Test
    @Tag("slow")
    void aLateRankIsWaitedFor() {
        assertEquals(List.of("true", "true"), run("late").expectStatus(0).sortedLines());
    }

    @Test
    @Tag("slow")
    void aFinalizeThatGaveWayNeedlesslyDoesNotFailTheJob() {
        assertEquals(
                List.of("done 0", "done 1"),
                Command.job(2, LatePoller.class).run().expectStatus(0).sortedLines());
    }
}
