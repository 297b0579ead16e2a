package dev.verba.engine.bootstrap.pmi;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Whatever lines a launcher answers with, a rank goes on or gets a {@link BootstrapException}. */
public final class PmiClientFuzz implements PmiLine {
    private static final int RANK = 1;
    private static final int SIZE = 5;

    private final ByteBuffer answers;

    private PmiClientFuzz(byte[] input) {
        answers = ByteBuffer.wrap(input);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        try (Bootstrap job = PmiBootstrap.join(new PmiClientFuzz(input), RANK, SIZE, null)) {
            assertTrue(job.jobId().matches("[A-Za-z0-9-]+"), "it goes into the names of files");
            assertTrue(job.secret().length > 0);
            assertTrue(Arrays.binarySearch(job.hostRanks(), RANK) >= 0);
            job.get(0, "k");
        } catch (BootstrapException _) {
            // Refused.
        }
    }

    @Override
    public int read(byte[] into) {
        int count = 0;
        while (answers.hasRemaining() && count < into.length && (count == 0 || into[count - 1] != '\n')) {
            into[count++] = answers.get();
        }
        return count == 0 ? -1 : count;
    }

    @Override
    public void write(byte[] message) {}

    @Override
    public void abort(int status, String message) {
        throw new AssertionError(message);
    }

    @Override
    public void close() {}
}
