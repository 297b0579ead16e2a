package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import org.junit.jupiter.api.Test;

/** The example, run as its comment says. The process suite has its calls on the other transports. */
class WorkQueueTest {
    @Test
    void doesEachTaskOnce() {
        Result job = Command.mpiexec("-n", 4, "examples/WorkQueue.java")
                .in(Checkout.path(""))
                .run()
                .expectStatus(0);
        assertEquals("17984 primes below 200000, in 200 tasks\nEach task was done once.\n", job.out());
        assertEquals("", job.err());
    }
}
