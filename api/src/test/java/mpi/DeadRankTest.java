package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules of user-level failure mitigation, one by one, with ranks that die where the test says. */
class DeadRankTest {
    private static final int LONG = 20_000;

    private static Cluster cluster(int ranks) {
        return Cluster.simulated(ranks).tolerant().forLongMessages();
    }

    /** The victims die at once, and the others run the program once they know. */
    private static void without(Cluster cluster, int[] victims, Cluster.Program program) {
        cluster.run(world -> {
            if (IntStream.of(victims).anyMatch(victim -> victim == world.getRank())) {
                cluster.die(world.getRank());
            }
            awaitDeaths(world, victims.length);
            program.run(world);
        });
    }

    private static void awaitDeaths(Comm comm, int count) {
        while (comm.getFailed().getSize() < count) {
            Thread.onSpinWait();
        }
    }

    static int[] inWorld(Group group) {
        return Group.translateRanks(group, IntStream.range(0, group.getSize()).toArray(), MPI.COMM_WORLD.getGroup());
    }

    @Test
    void callsThatNameTheDeadFailAndLivingPairsGoOn() {
        without(cluster(3), new int[] {1}, world -> {
            int[] data = {world.getRank() + 7};
            expect(MPI.ERR_PROC_FAILED, () -> world.send(Span.of(data), 1, 0), "Rank 1 of the job has died");
            expect(MPI.ERR_PROC_FAILED, () -> world.sSend(Span.of(data), 1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> world.bSend(Span.of(data), 1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> world.recv(Span.of(data), 1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> world.sendRecvReplace(Span.of(data), 1, 0, 1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> world.probe(1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> world.iProbe(1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> world.getTransport(1));
            expect(MPI.ERR_PROC_FAILED, world::barrier);
            expect(MPI.ERR_PROC_FAILED, () -> world.split(0, 0));
            Prequest partitioned = world.pRecvInit(Span.of(data), 1, 1, 0, null);
            partitioned.start();
            for (Request started :
                    new Request[] {world.iSend(Span.of(data), 1, 0), world.iRecv(Span.of(data), 1, 0), partitioned}) {
                expect(MPI.ERR_PROC_FAILED, started::waitFor);
            }
            int other = 2 - world.getRank();
            world.sendRecvReplace(Span.of(data), other, 0, other, 0);
            assertEquals(other + 7, data[0]);
            try (Intracomm pair = world.createGroup(world.getGroup().excl(new int[] {1}), 0)) {
                assertEquals(2, pair.allReduce(world.getRank(), MPI.SUM));
            }
        });
    }

    @Test
    void pendingTransfersFailAtTheDeath() {
        Cluster cluster = cluster(2);
        cluster.run(world -> {
            if (world.getRank() == 1) {
                world.recv(Span.of(new int[0]), 0, 9);
                cluster.die(1);
            }
            Request send = world.isSend(Span.of(new int[LONG]), 1, 0);
            Request receive = world.iRecv(Span.of(new int[LONG]), 1, 0);
            world.iSend(Span.of(new int[0]), 1, 9).free();
            expect(MPI.ERR_PROC_FAILED, send::waitFor);
            expect(MPI.ERR_PROC_FAILED, receive::waitFor);
            assertArrayEquals(new int[] {1}, inWorld(world.getFailed()));
        });
    }

    @Test
    void aWildcardWaitsForTheAcknowledgement() {
        Cluster cluster = cluster(3);
        cluster.run(world -> {
            int[] data = {-1};
            if (world.getRank() == 2) {
                cluster.die(2);
            } else if (world.getRank() == 1) {
                world.recv(Span.of(data), 0, 1);
                world.send(Span.of(new int[] {41}), 0, 0);
                return;
            }
            Request pending = world.iRecv(Span.of(data), MPI.ANY_SOURCE, 0);
            Request[] all = {pending};
            expect(MPI.ERR_PROC_FAILED, () -> world.recv(Span.of(data), MPI.ANY_SOURCE, 5), "ackFailed");
            expect(MPI.ERR_PROC_FAILED, () -> world.recv(Span.of(data), MPI.ANY_SOURCE, 5));
            expect(MPI.ERR_PROC_FAILED, () -> world.iProbe(MPI.ANY_SOURCE, 5));
            expect(MPI.ERR_PROC_FAILED_PENDING, pending::waitFor, "still active");
            expect(MPI.ERR_PROC_FAILED_PENDING, pending::test);
            expect(MPI.ERR_PROC_FAILED_PENDING, () -> Request.waitAny(all));
            expect(MPI.ERR_IN_STATUS, () -> Request.waitAll(all), "MPI_ERR_PROC_FAILED_PENDING");
            expect(MPI.ERR_IN_STATUS, () -> Request.testSome(all));
            assertEquals(0, world.ackFailed(0));
            assertEquals(1, world.ackFailed(5));
            assertEquals(1, world.ackFailed(0));
            expect(MPI.ERR_ARG, () -> world.ackFailed(-1));
            assertNull(world.iProbe(MPI.ANY_SOURCE, 5));
            world.send(Span.of(data), 1, 1);
            assertEquals(1, pending.waitStatus().getSource());
            assertEquals(41, data[0]);
        });
    }

    @Test
    void aWaitForAllReturnsAtTheDeathAndLeavesTheRestActive() {
        Cluster cluster = cluster(3);
        cluster.run(world -> {
            int[] data = {world.getRank()};
            switch (world.getRank()) {
                case 0 -> {
                    Request[] both = {world.iRecv(Span.of(data), 1, 0), world.iRecv(Span.of(new int[1]), 2, 0)};
                    expect(MPI.ERR_IN_STATUS, () -> Request.waitAll(both), "Request 1 failed", "MPI_ERR_PROC_FAILED");
                    assertTrue(both[1].isNull());
                    world.send(Span.of(new int[0]), 1, 0);
                    Request.waitAll(both);
                    assertEquals(1, data[0]);
                }
                case 1 -> {
                    world.recv(Span.of(new int[0]), 0, 0);
                    world.send(Span.of(data), 0, 0);
                }
                default -> cluster.die(2);
            }
        });
    }

    @Test
    void aRevocationWakesEveryMemberAndSparesADuplicate() {
        cluster(9).run(world -> {
            Intracomm comm = world.dup();
            Intracomm spared = comm.dup();
            int rank = world.getRank();
            assertFalse(comm.isRevoked());
            world.barrier();
            switch (rank % 5) {
                case 0 -> expect(MPI.ERR_REVOKED, () -> comm.recv(Span.of(new int[1]), MPI.ANY_SOURCE, 0));
                case 1 -> expect(MPI.ERR_REVOKED, () -> comm.sSend(Span.of(new int[LONG]), 4, 1));
                case 2 -> expect(MPI.ERR_REVOKED, () -> comm.allReduce(rank, MPI.SUM));
                case 3 -> expect(MPI.ERR_REVOKED, () -> comm.probe(4, 2));
                default -> comm.revoke();
            }
            assertTrue(comm.isRevoked());
            expect(MPI.ERR_REVOKED, () -> comm.send(Span.of(new int[1]), rank, 0));
            expect(MPI.ERR_REVOKED, comm::dup);
            assertEquals(0b100, comm.agree(0b100 | rank % 4));
            assertEquals(9, comm.shrink().allReduce(1, MPI.SUM));
            comm.free();
            assertFalse(spared.isRevoked());
            assertEquals(36, spared.allReduce(rank, MPI.SUM));
        });
    }

    @Test
    void aRevocationGoesRoundTheDeadAndThroughThoseWhoHaveFreed() {
        Cluster cluster = cluster(16);
        cluster.run(world -> {
            int rank = world.getRank();
            Intracomm comm = world.dup();
            world.agree(0);
            if (IntStream.of(1, 2, 4, 8, 12, 14, 15).anyMatch(neighbour -> neighbour == rank)) {
                cluster.die(rank);
            } else if (rank == 0) {
                comm.revoke();
            } else if (rank == 6) {
                expect(MPI.ERR_REVOKED, () -> comm.recv(Span.of(new int[1]), 0, 0));
            } else {
                comm.free();
            }
        });
    }

    @Test
    void anAgreementFailsUntilEverySurvivorHasAcknowledged() {
        without(cluster(5), new int[] {0, 3}, world -> {
            int flag = ~(1 << world.getRank());
            world.ackFailed(world.getRank() == 4 ? 1 : 2);
            assertEquals(
                    ~0b10110,
                    expect(MPI.ERR_PROC_FAILED, () -> world.agree(flag)).getFlag());
            int[] inPlace = {flag};
            Request[] request = {world.iAgree(inPlace)};
            assertEquals(
                    ~0b10110,
                    expect(MPI.ERR_PROC_FAILED, () -> Request.waitAny(request)).getFlag());
            assertEquals(~0b10110, inPlace[0]);
            world.ackFailed();
            assertEquals(~0b10110, world.agree(flag));
            assertThrows(IllegalStateException.class, expect(MPI.ERR_PROC_FAILED, world::barrier)::getFlag);
            expect(MPI.ERR_ARG, () -> world.iAgree(new int[0]));
        });
    }

    @Test
    void agreementsAndShrinksMayOverlap() {
        without(cluster(6), new int[] {2}, world -> {
            world.ackFailed();
            int[] first = {0xF0 | world.getRank()};
            int[] second = {0x0F | world.getRank() << 4};
            Request one = world.iAgree(first);
            Intracomm living = world.iShrink();
            world.iAgree(second).waitFor();
            living.getRequest().waitFor();
            one.waitFor();
            assertArrayEquals(new int[] {0xF0, 0x0F}, new int[] {first[0], second[0]});
            assertArrayEquals(new int[] {0, 1, 3, 4, 5}, living.allGather(world.getRank()));
        });
    }

    @Test
    void anIntercommunicatorAgreesOnTheRemoteFlagsAndShrinksBothGroups() {
        Cluster cluster = cluster(6);
        cluster.run(world -> {
            int rank = world.getRank();
            Intercomm both = world.createIntercomm(world.split(rank % 2, 0), 0, 1 - rank % 2, 0);
            world.agree(0);
            if (rank == 0 || rank == 3) {
                cluster.die(rank);
            }
            int remote = rank % 2 == 0 ? ~0b100010 : ~0b010100;
            assertEquals(
                    remote,
                    expect(MPI.ERR_PROC_FAILED, () -> both.agree(~(1 << rank))).getFlag());
            assertEquals(2, both.ackFailed());
            both.revoke();
            Intercomm living = both.shrink();
            assertArrayEquals(rank % 2 == 0 ? new int[] {1, 5} : new int[] {2, 4}, living.allGather(rank));
            both.disconnect();
        });
    }

    @Test
    void windowsAndFilesGiveErrorsAndCanBeFreed(@TempDir Path folder) {
        Cluster cluster = cluster(3);
        Path path = folder.resolve("data");
        cluster.run(world -> {
            int rank = world.getRank();
            Win win = Win.allocateShared(4, 4, MPI.INFO_NULL, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            File file = new File(world, path.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
            if (rank == 0) {
                win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
            }
            world.agree(0);
            if (rank == 0) {
                cluster.die(0);
            }
            expect(MPI.ERR_PROC_FAILED, () -> win.lock(MPI.LOCK_SHARED, 1, 0));
            expect(MPI.ERR_PROC_FAILED, () -> win.fence(0));
            assertEquals(4, win.getMemory().getSegment().byteSize());
            win.free();
            expect(MPI.ERR_PROC_FAILED, file::sync);
            file.writeAt(rank, new byte[] {(byte) (10 * rank)}, 1, MPI.BYTE);
            file.close();
            assertTrue(win.isNull() && file.isNull());
            world.shrink().barrier();
            assertArrayEquals(new byte[] {0, 10, 20}, Files.readAllBytes(path));
        });
    }

    @Test
    void theDefaultHandlerStillEndsTheJob() {
        Cluster cluster = cluster(2).fatal();
        Errors.expectAbort(
                MPI.ERR_PROC_FAILED,
                cluster,
                world -> {
                    if (world.getRank() == 1) {
                        cluster.die(1);
                    }
                    world.barrier();
                },
                "MPI_ERR_PROC_FAILED in barrier: Rank 1 of the job has died");
    }
}
