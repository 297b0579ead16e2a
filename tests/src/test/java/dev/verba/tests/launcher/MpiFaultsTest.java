package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults of a real MPI program, whose other ranks are waiting on live links to the one at fault. */
class MpiFaultsTest {
    static final class Program {
        private Program() {}

        public static void main(String[] args) throws IOException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            world.barrier();
            switch (world.getRank() == 1 ? args[0] : "none") {
                case "throw" -> throw new IllegalStateException("deliberate failure");
                case "abort" -> world.abort(7);
                case "bad-rank" -> world.send(new int[1], 1, MPI.INT, 99, 0);
                case "overrun" -> world.send(new int[10], 1000, MPI.INT, 0, 0);
                case "killed" -> {
                    new ProcessBuilder(
                                    "sh",
                                    "-c",
                                    "kill -9 " + ProcessHandle.current().pid())
                            .start();
                    world.recv(new int[1], 1, MPI.INT, 0, 0);
                }
                case "no-finalize" -> {
                    return;
                }
                default -> {}
            }
            world.barrier();
            MPI.Finalize();
        }
    }

    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource(delimiter = '|', textBlock = """
            throw       | shm | 1   | deliberate failure
            abort       | shm | 7   | called abort
            bad-rank    | shm | 6   | MPI_ERR_RANK
            overrun     | shm | 1   | MPI_ERR_BUFFER
            killed      | tcp | 137 | SIGKILL
            no-finalize | tcp | 1   | without calling MPI.Finalize
            """)
    void oneMessageNamesTheRankAtFault(String fault, String transport, int status, String cause) {
        Command.job(2, Program.class, "--mca", "btl", transport)
                .arguments(fault)
                .run()
                .expectStatus(status)
                .expectErrorOnce("[verba]")
                .expectErrorOnce("[verba] rank 1")
                .expectErrorOnce(cause);
    }

    @Test
    void anUnknownParameterGetsOneWarningAndNothingElseIsPrinted() {
        Result result = Command.job(3, Program.class, "--mca", "blt", "tcp")
                .arguments("none")
                .run();
        result.expectStatus(0).expectErrorOnce("Did you mean btl?");
        assertEquals(1, result.err().lines().count(), result::toString);
        assertEquals("", result.out());
    }
}
