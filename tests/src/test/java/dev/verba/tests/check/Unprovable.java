package dev.verba.tests.check;

import static mpi.MPI.INT;

import mpi.Intracomm;
import mpi.Request;

/** Programs that outlast the tool's patience, which is ten seconds. */
final class Unprovable {
    private Unprovable() {}

    @Scenario
    static void aHeldSendIsLetGoWhileItsReceiverPolls(Intracomm world, int rank) {
        int[] data = {rank + 1};
        Request send = world.iSend(data, 1, INT, 1 - rank, 0);
        while (!send.test()) {
            Correct.sleep(1);
        }
        data[0] = -1;
        world.recv(data, 1, INT, 1 - rank, 0);
        Correct.expect(data[0] == 2 - rank);
    }

    @Scenario
    static void aHeldCollectiveIsLetGoWhileAnotherRankPolls(Intracomm world, int rank) {
        int[] data = {rank + 1};
        while (rank == 1 && world.iProbe(0, 0) == null) {
            Correct.sleep(1);
        }
        world.iBcast(data, 1, INT, 0).waitFor();
        world.sendRecv(new int[1], 1, INT, 1 - rank, 0, new int[1], 1, INT, 1 - rank, 0);
        Correct.expect(data[0] == 1);
    }

    @Scenario({"deadlock: ranks 0, 1", "rank 0 in MPI_Barrier", "rank 1 in MPI_Recv"})
    static void aDeadlockAfterALongWaitIsStillFound(Intracomm world, int rank) {
        if (rank == 1) {
            Correct.sleep(11_000);
            world.recv(new int[1], 1, INT, 0, 0);
        }
        world.barrier();
    }
}
