package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.time.Duration;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class HugeMessageTest {
    @ParameterizedTest
    @ValueSource(strings = {"array", "off-heap"})
    void aMessageOfOverTwoGibibytesArrivesWhole(String memory) {
        Result job = Command.job(2, HugeMessage.class, "-Xmx4g")
                .arguments(memory)
                .timeout(Duration.ofMinutes(4))
                .run()
                .expectStatus(0);
        int count = HugeMessage.COUNT;
        assertEquals(
                "%d right of %d, in %d bytes, which as an int are %d"
                        .formatted(count, count, 8L * count, MPI.UNDEFINED),
                job.out().strip());
    }

    @Test
    void soDoesAnObject() {
        Result job = Command.job(2, HugeObject.class, "-Xmx4g")
                .timeout(Duration.ofMinutes(4))
                .run()
                .expectStatus(0);
        assertEquals(HugeMessage.COUNT + " right, and then the end", job.out().strip());
    }
}
