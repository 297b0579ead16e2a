package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The faults of {@code benchmarks/limits/Fault.java}, whose other ranks are waiting on live links to the one at fault. */
class MpiFaultsTest {
    @Tag("slow")
    @ParameterizedTest(name = "{0} over {1}")
    @CsvSource(delimiter = '|', textBlock = """
            throw          | shm | 1   | 1 | deliberate failure
            halt           | tcp | 3   | 1 | status 3
            abort          | shm | 7   | 1 | called abort
            bad-rank       | shm | 6   | 1 | MPI_ERR_RANK
            overrun        | shm | 1   | 1 | MPI_ERR_BUFFER
            freed-comm     | shm | 5   | 1 | MPI_ERR_COMM
            killed         | tcp | 137 | 1 | SIGKILL
            no-finalize    | tcp | 1   | 1 | without calling MPI.Finalize
            finally        | shm | 1   | 1 | deliberate failure
            early-finalize | tcp | 16  | 0 | waits for rank 1, which has already called MPI.Finalize
            """)
    void oneMessageNamesTheRankAtFault(String fault, String transport, int status, int speaker, String cause) {
        Command.job(2, "limits.Fault", "--mca", "btl", transport)
                .arguments(fault)
                .run()
                .expectStatus(status)
                .expectErrorOnce("[verba]")
                .expectErrorOnce("[verba] rank " + speaker)
                .expectErrorOnce(cause);
    }

    @Test
    void anUnknownParameterGetsOneWarningAndNothingElseIsPrinted() {
        Result result = Command.job(3, "limits.Fault", "--mca", "blt", "tcp")
                .arguments("none")
                .run();
        result.expectStatus(0).expectErrorOnce("Did you mean btl?");
        assertEquals(1, result.err().lines().count(), result::toString);
        assertEquals("", result.out());
    }
}
