package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommunicatorTest {
    @ParameterizedTest(name = "{0} ranks")
    @ValueSource(ints = {1, 2, 7})
    void splitOrdersByKeyAndThenByRank(int ranks) {
        Cluster.simulated(ranks).run(world -> {
            int rank = world.getRank();
            int[] keys = {5, Integer.MIN_VALUE, -1, 0, 5, Integer.MAX_VALUE, -7};
            Intracomm part = world.split(rank == 3 ? MPI.UNDEFINED : rank % 2 * Integer.MAX_VALUE, keys[rank]);
            assertEquals(rank == 3, part.isNull());
            if (rank != 3) {
                Members.expect(
                        part,
                        IntStream.range(0, ranks)
                                .filter(r -> r != 3 && r % 2 == rank % 2)
                                .boxed()
                                .sorted(Comparator.comparingInt(r -> keys[r]))
                                .mapToInt(r -> r)
                                .toArray());
            }
        });
    }

    @Test
    void splitTypeFindsTheHostAndHonoursUndefined() {
        Cluster.simulated(4).run(world -> {
            int rank = world.getRank();
            Intracomm host = world.splitType(rank == 0 ? MPI.UNDEFINED : Comm.TYPE_SHARED, -rank, MPI.INFO_NULL);
            assertEquals(rank == 0, host.isNull());
            int[] mates = Arrays.stream(LocalRank.current().engine.bootstrap().hostRanks())
                    .map(r -> -r)
                    .sorted()
                    .map(r -> -r)
                    .filter(r -> r != 0)
                    .toArray();
            if (rank != 0) {
                Members.expect(host, mates);
            }
            assertTrue(world.splitType(Comm.TYPE_HW_GUIDED, 0, MPI.INFO_NULL).isNull());
            Info shared = new Info();
            shared.set("mpi_hw_resource_type", "mpi_shared_memory");
            Members.expect(
                    world.splitType(Comm.TYPE_HW_GUIDED, 0, shared),
                    LocalRank.current().engine.bootstrap().hostRanks());
        });
    }

    @Test
    void createTakesDisjointGroupsAndCreateGroupOnlyItsMembers() {
        Cluster.simulated(8).run(world -> {
            int rank = world.getRank();
            int[] mine = rank == 7 ? new int[0] : rank < 2 ? new int[] {1, 0} : new int[] {4, 2, 6, 5, 3};
            Group group = world.getGroup().incl(mine);
            Intracomm created = world.create(group);
            assertEquals(rank == 7, created.isNull());
            if (rank == 7) {
                assertTrue(world.createGroup(MPI.GROUP_EMPTY, 0).isNull());
                return;
            }
            Members.expect(created, mine);
            Request wildcard = world.iRecv(new long[1], 1, MPI.LONG, MPI.ANY_SOURCE, MPI.ANY_TAG);
            Members.expect(world.createGroup(group, 3), mine);
            Members.expect(world.createGroup(group, 3), mine);
            wildcard.cancel();
            assertTrue(wildcard.waitStatus().isCancelled());
            Errors.expect(MPI.ERR_GROUP, () -> created.create(world.getGroup()), "not in the communicator");
        });
    }

    @Test
    void outstandingDuplicatesKeepTheirMessagesApart() {
        Cluster.simulated(5).run(world -> {
            int rank = world.getRank();
            Intracomm reversed = world.split(0, -rank);
            // Two leaders, and ranks that start the two parents' calls in opposite orders.
            Intracomm[] copies = new Intracomm[6];
            for (int i = 0; i < copies.length; i++) {
                int which = i ^ rank % 2;
                copies[which] = (which % 2 == 0 ? world : reversed).iDup();
            }
            Request[] sends = new Request[copies.length];
            for (int i = copies.length - 1; i >= 0; i--) {
                copies[i].getRequest().waitFor();
                sends[i] = copies[i].iSend(new int[] {i}, 1, MPI.INT, (copies[i].getRank() + 1) % 5, 0);
            }
            for (int i = 0; i < copies.length; i++) {
                int[] got = {Ints.POISON};
                copies[i].recv(got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
                assertEquals(i, got[0]);
            }
            Request.waitAll(sends);
        });
    }

    @Test
    void aMessageWaitsForItsCommunicator() {
        // Under these seeds a dup's announcement is eager, so one rank can run ahead.
        Cluster.simulated(2).seed(1).seeds(3).run(world -> {
            if (world.getRank() == 1) {
                Intracomm copy = world.iDup();
                assertFalse(copy.isNull());
                Errors.expect(MPI.ERR_COMM, copy::barrier, "getRequest().waitFor()");
                world.send(null, 0, MPI.BYTE, 0, 0);
                copy.getRequest().waitFor();
                Intracomm late = world.dup();
                late.recv(null, 0, MPI.BYTE, 0, 1);
                world.recv(null, 0, MPI.BYTE, 0, 2);
                int[] got = {0};
                world.dup().recv(got, 1, MPI.INT, 0, 3);
                assertEquals(42, got[0]);
            } else {
                world.recv(null, 0, MPI.BYTE, 1, 0);
                world.iDup().getRequest().waitFor();
                world.dup().send(null, 0, MPI.BYTE, 1, 1);
                Request early = world.dup().iSend(new int[] {42}, 1, MPI.INT, 1, 3);
                world.send(null, 0, MPI.BYTE, 1, 2);
                early.waitFor();
            }
        });
    }

    @MpiTest(ranks = 3)
    void threadsMakeCommunicatorsAtOnce(Intracomm world) throws Exception {
        List<Callable<Void>> workers = new ArrayList<>();
        for (int t = 0; t < 3; t++) {
            int thread = t;
            Intracomm own = world.split(0, (world.getRank() + thread) % 3);
            workers.add(() -> {
                for (int i = 0; i < 12; i++) {
                    try (Intracomm made = i % 2 == 0 ? own.dup() : world.createGroup(own.getGroup(), thread)) {
                        int[] sum = {100 * thread + i + world.getRank()};
                        made.allReduce(sum, 1, MPI.INT, MPI.SUM);
                        assertEquals(3 * (100 * thread + i) + 3, sum[0]);
                    }
                }
                return null;
            });
        }
        try (ExecutorService threads =
                Executors.newThreadPerTaskExecutor(Thread.ofPlatform().daemon().factory())) {
            for (Future<Void> worker : threads.invokeAll(workers)) {
                worker.get();
            }
        }
    }

    @Test
    void comparesNamesAndFrees() {
        Cluster.simulated(3).seeds(1).run(world -> {
            Intracomm copy = world.clone();
            assertEquals(MPI.IDENT, Comm.compare(world, world));
            assertEquals(MPI.CONGRUENT, Comm.compare(world, copy));
            assertEquals(MPI.SIMILAR, Comm.compare(world, world.split(0, -world.getRank())));
            assertEquals(MPI.UNEQUAL, Comm.compare(world, MPI.COMM_SELF));
            assertEquals("MPI_COMM_WORLD", world.getName());
            assertEquals("MPI_COMM_SELF", MPI.COMM_SELF.getName());
            assertEquals("", copy.getName());
            copy.setName(" größe ".repeat(20));
            assertEquals(" größe ".repeat(20), copy.getName());
            assertNull(copy.getRequest());
            assertFalse(copy.isInter());
            assertEquals(MPI.UNDEFINED, copy.getTopology());
            copy.free();
            assertTrue(copy.isNull());
            Errors.expect(MPI.ERR_COMM, copy::free);
            Errors.expect(MPI.ERR_COMM, copy::dup);
            Errors.expect(MPI.ERR_COMM, world::disconnect);
            Errors.expect(MPI.ERR_ARG, () -> world.split(-5, 0), "-5");
            Errors.expect(MPI.ERR_ARG, () -> world.splitType(99, 0, MPI.INFO_NULL), "99");
            Errors.expect(MPI.ERR_TAG, () -> world.createGroup(world.getGroup(), -1));
        });
    }

    @Test
    void disconnectCompletesRequestsThatWereFreed() {
        Cluster.simulated(2).run(world -> {
            Intracomm copy = world.dup();
            int[] data = Ints.array(20_000, i -> world.getRank() == 0 ? i : Ints.POISON);
            (world.getRank() == 0
                            ? copy.iSend(data, data.length, MPI.INT, 1, 0)
                            : copy.iRecv(data, data.length, MPI.INT, 0, 0))
                    .free();
            copy.disconnect();
            assertTrue(copy.isNull());
            assertArrayEquals(Ints.array(data.length, i -> i), data);
        });
    }
}
