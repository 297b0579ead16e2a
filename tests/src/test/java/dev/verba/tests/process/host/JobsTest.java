package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.PublishedNames;
import dev.verba.tests.process.dynamic.Meeting;
import dev.verba.tests.process.dynamic.Scenes;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.util.UUID;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How spawned and connected jobs, and sessions, begin and end. */
@Tag("slow")
class JobsTest {
    @Test
    void theWorkerPoolRunsFromItsSource() {
        Result job = Command.mpiexec("-n", 1, "examples/WorkerPool.java", 2)
                .in(Checkout.path(""))
                .run()
                .expectStatus(0);
        assertEquals("2 workers found 78498 primes below 1000000.\nThat is right.\n", job.out());
        assertEquals("", job.err());
    }

    @Test
    void aChildThatSkipsInitEndsTheJob() {
        Result job = Command.job(1, Scenes.class, "--tag-output")
                .arguments("spawn", "skipInit")
                .run()
                .expectStatus(1);
        job.expectErrorOnce("[verba] spawned job 2 (java " + Scenes.class.getName()
                + " skipInit), rank 0 exited without calling MPI.Init");
        assertEquals("[2,0]<stdout>:no MPI here\n", job.out());
    }

    @Test
    void aChildsFaultIsNamedAsItsOwn() {
        Command.job(1, Scenes.class)
                .arguments("spawn", "throw")
                .run()
                .expectStatus(1)
                .expectErrorOnce(" throw), rank 0: uncaught exception")
                .expectErrorOnce("[verba]");
    }

    @Test
    void childrenThatHaveGoneAreLetGo() {
        Result job =
                Command.job(1, Scenes.class).arguments("repeat", 3, "shm").run().expectStatus(0);
        // The rank's own mailbox, and that of the last child, which the next meeting lets go.
        assertTrue(job.out().matches("(mapped [12]\n){3}"), job::toString);
    }

    @Test
    void theDeathOfAConnectedJobEndsThisOneAndItsNames() throws IOException {
        String name = UUID.randomUUID().toString();
        try (Running server =
                Command.job(1, Meeting.class).arguments("waiting", name).start()) {
            server.awaitOutput(out -> out.contains("published"));
            Command.job(1, Meeting.class).arguments("dying", name).run().expectStatus(9);
            server.finish().expectStatus(MPI.ERR_OTHER).expectErrorOnce("cannot reach rank 0 of a connected job");
        }
        assertNull(new PublishedNames("test").lookUp(name));
    }

    @Test
    void sessionsComeBeforeAndAfterTheWorld() {
        Command.job(2, Scenes.class).arguments("mix").run().expectStatus(0);
        Command.job(2, Scenes.class).arguments("rejoin").run().expectStatus(0);
    }
}
