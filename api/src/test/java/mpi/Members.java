package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;

/** Checks who is in a group or communicator. */
final class Members {
    private Members() {}

    static int[] worldRanks(Group group) {
        return Group.translateRanks(group, Ints.array(group.getSize(), i -> i), MPI.COMM_WORLD.getGroup());
    }

    /** Compares the group, and then what a collective finds, with these ranks of the world. */
    static void expect(Intracomm comm, int... worldRanks) {
        assertArrayEquals(worldRanks, worldRanks(comm.getGroup()));
        int[] gathered = new int[comm.getSize()];
        comm.allGather(new int[] {MPI.COMM_WORLD.getRank()}, 1, MPI.INT, gathered, 1, MPI.INT);
        assertArrayEquals(worldRanks, gathered);
    }

    /** Compares the remote group, and then who answers to each of its ranks, with these ranks of the world. */
    static void expectRemote(Intercomm comm, int... worldRanks) {
        assertArrayEquals(worldRanks, worldRanks(comm.getRemoteGroup()));
        Request[] sends = new Request[comm.getRemoteSize()];
        Arrays.setAll(sends, to -> comm.iSend(new int[] {MPI.COMM_WORLD.getRank()}, 1, MPI.INT, to, 0));
        for (int from = 0; from < worldRanks.length; from++) {
            int[] answer = {Ints.POISON};
            assertEquals(from, comm.recv(answer, 1, MPI.INT, from, 0).getSource());
            assertEquals(worldRanks[from], answer[0]);
        }
        Request.waitAll(sends);
    }
}
