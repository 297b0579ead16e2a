package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.JobAbortedError;
import org.junit.jupiter.api.function.Executable;

/** Assertions on how calls and jobs fail. */
final class Errors {
    private Errors() {}

    static MPIException expect(int errorClass, Executable call, String... words) {
        MPIException error = assertThrows(MPIException.class, call);
        assertEquals(errorClass, error.getErrorClass(), error.getMessage());
        assertMentions(error, words);
        return error;
    }

    static void expectAbort(int status, Cluster cluster, Cluster.Program program, String... words) {
        AssertionError failure = assertThrows(AssertionError.class, () -> cluster.run(program));
        JobAbortedError abort = assertInstanceOf(JobAbortedError.class, failure.getCause(), failure.getMessage());
        assertEquals(status, abort.status());
        assertMentions(abort, words);
    }

    private static void assertMentions(Throwable error, String... words) {
        for (String word : words) {
            assertTrue(error.getMessage().contains(word), () -> "no \"" + word + "\" in: " + error.getMessage());
        }
    }
}
