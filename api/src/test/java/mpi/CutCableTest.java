package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.transport.rdma.strict.Adapter;
import dev.verba.transport.rdma.strict.Faults;
import dev.verba.transport.rdma.strict.Faults.Fault;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.Rack;
import dev.verba.transport.rdma.strict.StrictQueuePair;
import dev.verba.transport.rdma.verbs.Ibv;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose RDMA links fail under them, on the strict verbs double. With {@code -Dverba.cuts=all}, at every work request. */
class CutCableTest {
    private static final int LONG = 40_001;
    private static final int SAMPLED_CUTS = 12;

    /** A job spends most of its time waiting for the proof of a dead path. */
    private static final int JOBS_AT_ONCE = 12;

    private static Cluster cluster(int ranks, String btl) {
        return Cluster.threaded(ranks).with("btl", btl).with("btl_rdma_timeout", "8");
    }

    /** Eager frames, both kinds of rendezvous, a collective and a window, all checked. */
    private static void work(Intracomm world) {
        int rank = world.getRank();
        int size = world.getSize();
        int right = (rank + 1) % size;
        int left = (rank + size - 1) % size;
        int[] counts = {1, 2, 3000, 3, LONG, 4, 0, 5, LONG, 40, 3000, LONG, 6};
        List<Request> requests = new ArrayList<>();
        List<Ints> arrivals = new ArrayList<>();
        for (int message = 0; message < counts.length; message++) {
            int salt = message;
            Ints.Kind kind = message == 8 ? Ints.Kind.ARRAY : Ints.Kind.DIRECT;
            Ints out = new Ints(kind, counts[message], i -> Trials.value(rank, i) + salt);
            arrivals.add(Ints.blank(kind, counts[message]));
            requests.add(world.iRecv(arrivals.getLast().buffer, counts[message], out.type, left, 0));
            requests.add(world.iSend(out.buffer, counts[message], out.type, right, 0));
        }
        Request.waitAll(requests.toArray(Request[]::new));
        for (int message = 0; message < counts.length; message++) {
            int salt = message;
            arrivals.get(message).expect("message " + message, i -> Trials.value(left, i) + salt);
        }
        int[] sums = Ints.array(LONG, i -> Trials.value(rank, i));
        world.allReduce(sums, LONG, MPI.INT, MPI.SUM);
        for (int i = 0; i < LONG; i++) {
            for (int each = 0; each < size; each++) {
                sums[i] -= Trials.value(each, i);
            }
            assertEquals(0, sums[i]);
        }

        IntBuffer own = MPI.newIntBuffer(LONG + 1);
        Win win = new Win(own, LONG + 1, 1, MPI.INFO_NULL, world);
        Ints mine = new Ints(Ints.Kind.DIRECT, LONG, i -> Trials.value(rank, i));
        win.fence(0);
        win.put(mine.buffer, LONG, MPI.INT, right, 0, LONG, MPI.INT);
        for (int turn = 0; turn < 4; turn++) {
            win.accumulate(new int[] {1 << (4 * turn)}, 1, MPI.INT, right, LONG, 1, MPI.INT, MPI.SUM);
        }
        win.fence(MPI.MODE_NOSUCCEED);
        assertEquals(0x1111, own.get(LONG));
        for (int i = 0; i < LONG; i++) {
            assertEquals(Trials.value(left, i), own.get(i));
        }
        world.barrier();
        Ints back = Ints.blank(Ints.Kind.DIRECT, LONG);
        win.lock(MPI.LOCK_EXCLUSIVE, right, 0);
        win.put(new int[] {-7, -8}, 2, MPI.INT, right, 0, 2, MPI.INT);
        win.flush(right);
        win.get(back.buffer, LONG, MPI.INT, right, 0, LONG, MPI.INT);
        win.unlock(right);
        back.expect("what was put", i -> i < 2 ? -7 - i : Trials.value(rank, i));
        win.free();
        assertEquals(null, world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG), "a message came twice");
        world.barrier(); // Or the probe could find the next round's messages.
    }

    private static Rack rack(Profile profile, int secondGigabits, long seed) {
        Rack rack = new Rack(profile, 2, seed);
        return secondGigabits == 0 ? rack : rack.withCard(profile, secondGigabits);
    }

    /** The second card is absent, a second rail, or too slow for one and so a spare. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "ROCE, 0, ^shm, tcp",
        "SMALL, 0, ^shm, tcp",
        "INFINIBAND, 100, 'self,rdma', rdma",
        "SMALL, 100, ^shm, rdma",
        "ROCE, 25, 'self,rdma', rdma"
    })
    void whereverTheCableIsCutNothingIsLostRepeatedOrReordered(
            Profile profile, int secondGigabits, String btl, String expected) throws Exception {
        Rack healthy = rack(profile, secondGigabits, Cluster.FIRST_SEED);
        cluster(2, btl).runOn(healthy, System.err::println, CutCableTest::work);
        int requests = healthy.host(0).faults.counts().get(Faults.CUT_AFTER);
        boolean everywhere = "all".equals(System.getProperty("verba.cuts"));
        SplittableRandom random = new SplittableRandom(Cluster.FIRST_SEED);
        List<Future<Boolean>> runs = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(JOBS_AT_ONCE)) {
            for (int run = 0; run < (everywhere ? 4 * requests : SAMPLED_CUTS); run++) {
                Fault cut = new Fault(
                        run % 2 == 0 ? Faults.CUT_BEFORE : Faults.CUT_AFTER,
                        everywhere ? run / 4 : random.nextInt(requests));
                int cutAt = run / 2 % 2;
                Rack rack = rack(profile, secondGigabits, random.nextLong());
                runs.add(threads.submit(() -> survives(rack, cutAt, cut, btl, expected)));
            }
        }
        int moves = 0;
        for (Future<Boolean> run : runs) {
            moves += run.get() ? 1 : 0;
        }
        assertTrue(2 * moves > runs.size(), "only " + moves + " of " + runs.size() + " jobs moved a link");
    }

    /** {@return whether a link was moved} A cut in a proof, or after the last request, moves none. */
    private static boolean survives(Rack rack, int rank, Fault cut, String btl, String expected) throws Exception {
        rack.host(rank).faults.plan(cut);
        List<String> notices = new CopyOnWriteArrayList<>();
        try {
            cluster(2, btl).runOn(rack, notices::add, CutCableTest::work);
            rack.assertNoMistakeAndNoLeak();
            notices.removeIf(line -> !line.contains("from now on"));
            assertTrue(notices.size() <= 1 && notices.stream().allMatch(line -> line.contains("using " + expected)));
        } catch (AssertionError e) {
            throw new AssertionError("with " + cut + " on rank " + rank + ", after " + notices + ": " + e, e);
        }
        return !notices.isEmpty();
    }

    @Test
    void aJobGoesFromTwoRailsToOneAndThenToTcp() throws Exception {
        Rack rack = new Rack(Profile.ROCE, 3, Cluster.FIRST_SEED).withCard(Profile.ROCE, 100);
        List<String> notices = new CopyOnWriteArrayList<>();
        cluster(3, "^shm").runOn(rack, notices::add, world -> {
            work(world);
            for (String card : List.of("mlx5_0", "mlx5_1")) {
                assertEquals("rdma", world.getTransport((world.getRank() + 1) % 3));
                world.barrier();
                if (world.getRank() == 0) {
                    assertTrue(rack.host(0).adapter(card).bytesSent > 2 * LONG);
                    rack.host(0).adapter(card).cutCable();
                }
                work(world);
            }
            assertEquals(world.getRank() == 1 ? "rdma" : "tcp", world.getTransport((world.getRank() + 1) % 3));
        });
        rack.assertNoMistakeAndNoLeak();
        assertTrue(
                notices.stream()
                        .anyMatch(line ->
                                line.matches(".*using tcp instead of rdma to reach rank . from now on, since RDMA"
                                        + " to rank . failed: mlx5_1:1 reports .*")),
                notices::toString);
    }

    @Test
    void eachOfTwoRailsCarriesItsShareOfALongAllReduce() throws Exception {
        Rack rack = rack(Profile.INFINIBAND, 100, Cluster.FIRST_SEED);
        cluster(2, "self,rdma")
                .runOn(rack, System.err::println, world -> new Trials(world, Trials.Style.BLOCKING).allReduce(200_001));
        rack.assertNoMistakeAndNoLeak();
        assertEquals(1, (double) rack.host(0).adapter().bytesSent / rack.host(0).adapter("mlx5_1").bytesSent, 0.2);
    }

    @Test
    void framesThatAreTooLongForTheNewLinkAreCutAndJoined() throws Exception {
        Rack rack = new Rack(Profile.INFINIBAND, 2, Cluster.FIRST_SEED);
        int count = 100_001;
        cluster(2, "^shm")
                .with("btl_rdma_eager_limit", "500k")
                .with("btl_tcp_eager_limit", "1k")
                .runOn(rack, _ -> {}, world -> {
                    int other = 1 - world.getRank();
                    for (int round = 0; round < 4; round++) {
                        if (round == 1) {
                            rack.host(0).adapter().cutCable();
                        }
                        int salt = round;
                        int[] data = Ints.array(count, i -> Trials.value(1 - other, i) + salt);
                        world.sendRecvReplace(data, count, MPI.INT, other, 0, other, 0);
                        assertArrayEquals(Ints.array(count, i -> Trials.value(other, i) + salt), data);
                    }
                    assertEquals("tcp", world.getTransport(other));
                    assertEquals(0, Cluster.counter("pipelined_sends"));
                });
        rack.assertNoMistakeAndNoLeak();
    }

    @Test
    void aQueuePairThatFailsOnAGoodPathIsMadeAgainUntilThatHasHappenedTooOften() throws Exception {
        Rack rack = new Rack(Profile.INFINIBAND, 2, Cluster.FIRST_SEED);
        cluster(2, "^shm").runOn(rack, _ -> {}, world -> {
            for (int failures = 0; failures < 4; failures++) {
                work(world);
                assertEquals("rdma", world.getTransport(1 - world.getRank()));
                world.barrier();
                if (world.getRank() == 0) {
                    Adapter card = rack.host(0).adapter();
                    card.raise(
                            Ibv.IBV_EVENT_QP_FATAL,
                            rack.host(0).opened(StrictQueuePair.class).getLast().number(),
                            "local work queue catastrophic error");
                }
                while (Cluster.counter("link_moves") == failures) {
                    world.iProbe(MPI.ANY_SOURCE, 1);
                }
            }
            work(world);
            assertEquals("tcp", world.getTransport(1 - world.getRank()));
        });
        rack.assertNoMistakeAndNoLeak();
    }

    @ParameterizedTest
    @CsvSource({"0", "100"})
    void withNothingElseAllowedTheJobEndsAndSaysWhy(int secondGigabits) {
        Rack rack = rack(Profile.ROCE, secondGigabits, Cluster.FIRST_SEED);
        AssertionError end = assertThrows(
                AssertionError.class,
                () -> cluster(2, "self,rdma").runOn(rack, _ -> {}, world -> {
                    work(world);
                    if (world.getRank() == 0) {
                        rack.host(0).adapter().cutCable();
                        if (secondGigabits > 0) {
                            rack.host(0).adapter("mlx5_1").cutCable();
                        }
                    }
                    work(world);
                }));
        assertTrue(end.getMessage().matches("(?s).*RDMA to rank . failed: mlx5_.:1 reports.*"), end.getMessage());
        rack.assertNoMistakeAndNoLeak();
    }
}
