package dev.verba.tests.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Pods;
import dev.verba.tests.support.Result;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only a thread that has called MPI takes the job with it. */
class HelperThreadDiesTest {
    static final class Program {
        public static void main(String[] args) throws InterruptedException {
            die("before Init", () -> {});
            MPI.Init(args);
            die("during the job", args.length == 0 ? () -> {} : MPI.COMM_WORLD::getRank);
            MPI.COMM_WORLD.barrier();
            MPI.Finalize();
            die("after Finalize", MPI::isFinalized);
            System.out.println("carried on, with the handler " + Thread.getDefaultUncaughtExceptionHandler());
        }

        private static void die(String when, Runnable first) throws InterruptedException {
            Thread helper = Thread.ofPlatform().name("helper").start(() -> {
                first.run();
                throw new IllegalStateException(when);
            });
            helper.join();
        }
    }

    private static void expectToCarryOn(Command command) {
        Result result = command.run().expectStatus(0);
        assertEquals("carried on, with the handler null\n", result.out());
        for (String when : new String[] {"before Init", "during the job", "after Finalize"}) {
            result.expectErrorOnce("Exception in thread \"helper\" java.lang.IllegalStateException: " + when);
        }
    }

    @Test
    void aThreadThatNeverCalledMpiDiesAsInPlainJavaUnderMpiexec() {
        expectToCarryOn(Command.job(1, Program.class));
    }

    @Test
    @Tag("slow")
    void andWithNoLauncher() {
        expectToCarryOn(Pods.java(Checkout.classPathOf(Program.class), Program.class.getName()));
    }

    @Test
    @Tag("slow")
    void oneThatHasOnlyAskedForItsRankEndsTheJob() {
        Command.job(1, Program.class)
                .arguments("calls")
                .run()
                .expectStatus(1)
                .expectErrorOnce("rank 0: uncaught exception in thread \"helper\"");
    }
}
