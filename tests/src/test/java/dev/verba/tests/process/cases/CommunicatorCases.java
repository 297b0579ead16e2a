package dev.verba.tests.process.cases;

import java.io.Serializable;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

/** Each way to make a communicator, with messages on the result. */
final class CommunicatorCases extends Cases {
    private record Note(int rank) implements Serializable {}

    private int[] worldRanks(Intracomm comm) {
        int[] ranks = new int[comm.getSize()];
        comm.allGather(new int[] {rank}, 1, MPI.INT, ranks, 1, MPI.INT);
        return ranks;
    }

    @Case
    void duplicatesKeepMessagesApart() {
        try (Intracomm first = world.iDup();
                Intracomm second = world.dup()) {
            first.getRequest().waitFor();
            first.bSend(new int[] {rank}, 1, MPI.INT, right, 0);
            int[] got = {-1};
            second.sendRecv(new int[] {100 + rank}, 1, MPI.INT, right, 0, got, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            expectEqual(100 + left, got[0], "the second duplicate's message");
            first.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, 0);
            expectEqual(left, got[0], "the first duplicate's message");
        }
    }

    @Case
    void splitBridgeAndMerge() {
        Intracomm half = world.split(rank % 2, 0);
        Intercomm bridge = world.createIntercomm(half, 0, 1 - rank % 2, 5);
        int[] oddsFirst = IntStream.concat(
                        IntStream.range(0, size).filter(r -> r % 2 == 1),
                        IntStream.range(0, size).filter(r -> r % 2 == 0))
                .toArray();
        Intracomm merged = bridge.merge(rank % 2 == 0);
        expectArray(oddsFirst, worldRanks(merged), "the merged ranks");
        expectArray(oddsFirst, worldRanks(world.createGroup(merged.getGroup(), 1)), "the ranks made from their group");
        bridge.disconnect();
    }

    @Case
    void ranksOfOneHost() {
        Intracomm host = world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
        int name = MPI.getProcessorName().hashCode();
        int[] names = new int[size];
        world.allGather(new int[] {name}, 1, MPI.INT, names, 1, MPI.INT);
        expectArray(
                IntStream.range(0, size).filter(r -> names[r] == name).toArray(),
                worldRanks(host),
                "this host's ranks");
    }

    @Case
    void ringsAsAGridAndAsAGraph() {
        CartComm ring = world.createCart(new int[] {size}, new boolean[] {true}, false);
        ShiftParms shift = ring.shift(0, 1);
        int[] value = {rank};
        ring.sendRecvReplace(value, 1, MPI.INT, shift.getRankDest(), 0, shift.getRankSource(), 0);
        expectEqual(left, value[0], "the value from below");
        DistGraphNeighbors edges = world.createDistGraph(
                        new int[] {left}, new int[] {1}, new int[] {rank}, MPI.INFO_NULL, false)
                .getDistGraphNeighbors();
        expectEqual(right, edges.getDestination(0), "the end of the edge that another rank gave");
    }

    @Case
    void attributesAndTheEnvironment() {
        int key = Comm.createKeyval();
        try (Intracomm copy = world.dup()) {
            copy.setAttr(key, new Note(rank));
            expect(new Note(rank).equals(copy.dup().getAttr(key)), "a duplicate inherits an attribute");
        }
        expectEqual(size, Integer.parseInt(MPI.INFO_ENV.get("maxprocs")), "maxprocs");
        expect(CaseRunner.class.getName().equals(MPI.INFO_ENV.get("command")), "the command is the main class");
    }
}
