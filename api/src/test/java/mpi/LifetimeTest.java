package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LifetimeTest {
    @Test
    void callsWorkOnlyBetweenInitAndFinalize() throws Exception {
        FutureTask<Void> rank = new FutureTask<>(LifetimeTest::liveOnce, null);
        Thread.ofPlatform().start(rank);
        rank.get();
    }

    private static void liveOnce() {
        RankSlot.giveThreadItsOwn(
                () -> Engine.join(new ThreadJob(1).bootstrap(0), Params.of(Map.of()), new Diagnostics(0, _ -> {})));
        assertFalse(MPI.isInitialized());
        Errors.expect(0, MPI.COMM_WORLD::getRank, "getRank", "before MPI.Init");
        Errors.expect(0, MPI::wtime, "wtime");

        String[] args = {"a", ""};
        String[] returned = MPI.Init(args);
        assertArrayEquals(args, returned);
        assertNotSame(args, returned);
        assertEquals(MPI.THREAD_SINGLE, MPI.queryThread());
        assertTrue(MPI.isThreadMain() && MPI.wtime() >= 0);
        assertEquals("self", MPI.COMM_WORLD.getTransport(0));
        Errors.expect(0, () -> MPI.Init(args), "only once");
        assertFalse(MPI.isFinalized());

        MPI.Finalize();
        assertTrue(MPI.isInitialized() && MPI.isFinalized());
        Errors.expect(0, MPI.COMM_WORLD::barrier, "barrier", "after MPI.Finalize");
        Errors.expect(0, MPI::Finalize, "after MPI.Finalize");
    }

    @Test
    void abortEndsTheJobWithItsCode() {
        Errors.expectAbort(
                7,
                Cluster.simulated(2),
                world -> {
                    if (world.getRank() == 1) {
                        world.abort(7);
                    }
                    world.barrier();
                },
                "rank 1",
                "error code 7");
    }
}
