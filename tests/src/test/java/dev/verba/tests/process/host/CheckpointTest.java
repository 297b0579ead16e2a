package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    @Test
    void isWrittenOnFourRanksAndReadOnThree(@TempDir Path folder) {
        Result job = Command.mpiexec("-n", 4, "-cp", Checkout.classPathOf(CheckpointTest.class), "Checkpoint")
                .in(folder)
                .run()
                .expectStatus(0);
        assertEquals("100 x 70 values, written on 4 ranks and read on 3\nThe results match.\n", job.out());
        assertEquals("", job.err());
        assertEquals(0, folder.toFile().list().length);
    }
}
