package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class JvmErrorsTest {
    @ParameterizedTest(name = "{0} over {1}, with {2}")
    @CsvSource({
        "heap,   shm, -XX:+UseG1GC,     OutOfMemoryError",
        "heap,   tcp, -XX:+UseSerialGC, OutOfMemoryError",
        "future, shm, -XX:+UseSerialGC, OutOfMemoryError",
        "array,  shm, -XX:+UseSerialGC, OutOfMemoryError",
        "stack,  shm, -Xss256k,         StackOverflowError",
        "stack,  tcp, -Xint,            StackOverflowError"
    })
    void anErrorInsideTheLibraryEndsTheJobWithTheRankAndAStack(String scene, String btl, String option, String error) {
        Result job = Command.job(2, JvmErrors.class, "--mca", "btl", "self," + btl, "-Xmx32m", option)
                .arguments(scene)
                .run()
                .expectStatus(MPI.ERR_OTHER)
                .expectErrorOnce("[verba] rank 1: the library cannot go on");
        assertTrue(job.err().matches("(?s).*java\\.lang\\." + error + ".*\tat (dev\\.verba|mpi)\\..*"), job::toString);
        assertFalse(job.err().matches("(?s).*\tat \\S*(CrashReport|HeapReserve|JobTrouble).*"), job::toString);
        assertEquals("", job.out().replace("nothing was lost\n", ""));
    }
}
