package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class ErrhandlerTest {
    @MpiTest(ranks = 2)
    void aProgramsHandlerIsInheritedAndMayCallMpi(Intracomm world) {
        List<Object> seen = new ArrayList<>();
        Errhandler handler = Comm.createErrhandler((comm, error) -> {
            comm.barrier();
            seen.addAll(List.of(comm, error.getErrorClass()));
        });
        Intracomm parent = world.dup();
        parent.setErrhandler(handler);
        Comm bridge = world.createIntercomm(parent.split(world.getRank(), 0), 0, 1 - world.getRank(), 0);
        assertSame(handler, bridge.getErrhandler());
        for (Comm child :
                List.of(parent.dup(), parent.split(0, 0), parent.createCart(new int[] {2}, new boolean[1], false))) {
            Errors.expect(MPI.ERR_TAG, () -> child.send(null, 0, MPI.BYTE, 0, -3), "in send");
            child.callErrhandler(MPI.ERR_IO);
            assertEquals(List.of(child, MPI.ERR_TAG, child, MPI.ERR_IO), seen);
            seen.clear();
        }
        world.callErrhandler(MPI.ERR_IO);
        assertEquals(List.of(), seen);
    }

    @MpiTest(ranks = 1)
    void aHandlerCanThrowSomethingElse(Intracomm world) {
        world.setErrhandler(Comm.createErrhandler((_, error) -> {
            throw new IllegalStateException(error);
        }));
        assertThrows(IllegalStateException.class, () -> world.split(-1, 0));
        world.barrier();
    }

    @Test
    void aFatalErrorShowsTheRankTheCallTheValuesAndTheStack() {
        Errors.expectAbort(
                MPI.ERR_ARG,
                Cluster.simulated(1).fatal(),
                world -> world.dup().split(-9, 0),
                "rank 0: MPI_ERR_ARG in split",
                "-9",
                "at mpi.Intracomm.split",
                "ErrhandlerTest.java");
        Errors.expectAbort(
                MPI.ERR_IO,
                Cluster.simulated(1).fatal(),
                world -> world.callErrhandler(MPI.ERR_IO),
                "MPI_ERR_IO in callErrhandler");
    }
}
