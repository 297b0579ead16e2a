package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.transport.rdma.strict.Clock;
import dev.verba.transport.rdma.strict.Faults;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.Rack;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long messages through registered slabs, and what is registered for them, on the strict verbs double. */
class PooledTest {
    /** Goes round the slabs more than once, and ends with a short piece. */
    private static final int LONG = 400_001;

    private static void run(Rack rack, int ranks, Cluster.Program program) throws Exception {
        Cluster.threaded(ranks).with("btl", "self,rdma").runOn(rack, System.err::println, program);
        rack.assertNoMistakeAndNoLeak();
    }

    /** Both ranks send these to each other, all at once. */
    private static void swap(Intracomm world, Ints.Kind sent, Ints.Kind received, int... counts) {
        int rank = world.getRank();
        List<Request> requests = new ArrayList<>();
        List<Ints> arrivals = new ArrayList<>();
        for (int count : counts) {
            Ints out = new Ints(sent, count, i -> Trials.value(rank, i) + count);
            Ints in = Ints.blank(received, count);
            arrivals.add(in);
            requests.add(world.iRecv(in.buffer, count, in.type, 1 - rank, 0));
            requests.add(world.iSend(out.buffer, count, out.type, 1 - rank, 0));
        }
        Request.waitAll(requests.toArray(Request[]::new));
        arrivals.forEach(in -> in.expect(sent + " to " + received, i -> Trials.value(1 - rank, i) + in.count));
    }

    @ParameterizedTest
    @EnumSource
    void arraysAndDerivedTypesAreWrittenInLargePiecesWithNoSendOfData(Profile profile) throws Exception {
        Rack rack = new Rack(profile, 2, Cluster.FIRST_SEED);
        run(rack, 2, world -> {
            swap(world, Ints.Kind.ARRAY, Ints.Kind.STRIDED_ARRAY, LONG);
            assertEquals(Math.ceilDiv(4 * LONG, 256 << 10), Cluster.counter("rdma_writes"));
            swap(world, Ints.Kind.STRIDED_DIRECT, Ints.Kind.DIRECT, 32_768, LONG, 70_001);
            swap(world, Ints.Kind.DIRECT, Ints.Kind.ARRAY, LONG, 32_769);
            assertEquals(0, Cluster.counter("rdma_reads"));
            assertTrue(profile == Profile.SMALL || Cluster.counter("rdma_pooled_sends") == 0);
        });
    }

    @Test
    void slabsAreRegisteredOnceAndStripedOverBothRails() throws Exception {
        Rack rack = new Rack(Profile.INFINIBAND, 2, Cluster.FIRST_SEED).withCard(Profile.INFINIBAND, 100);
        run(rack, 2, world -> {
            for (int round = 0; round < 3; round++) {
                swap(world, Ints.Kind.ARRAY, Ints.Kind.ARRAY, LONG);
            }
            assertEquals(2 * 2, Cluster.counter("rdma_cache_misses"), "one for each direction and rail");
        });
        assertEquals(1, (double) rack.host(0).adapter().bytesSent / rack.host(0).adapter("mlx5_1").bytesSent, 0.1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRankWithNoRoomForSlabsUsesFrames(int poor) throws Exception {
        Rack rack = new Rack(Profile.ROCE, 2, Cluster.FIRST_SEED);
        rack.host(poor).lockedMemoryLimit = 2 << 20;
        run(rack, 2, world -> {
            swap(world, Ints.Kind.ARRAY, Ints.Kind.ARRAY, LONG, 50_000);
            assertEquals(0, Cluster.counter("rdma_writes"));
        });
    }

    /** The second card is absent or a second rail. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"0, ^shm", "100, 'self,rdma'"})
    void whereverTheCableIsCutEachPieceCountsOnce(int secondGigabits, String btl) throws Exception {
        Cluster.Program work = world -> {
            swap(world, Ints.Kind.ARRAY, Ints.Kind.ARRAY, LONG, 70_001);
            new Trials(world, Trials.Style.BLOCKING).allReduce(LONG);
        };
        Cluster cluster = Cluster.threaded(2).with("btl", btl).with("btl_rdma_timeout", "8");
        Rack healthy = rack(secondGigabits, Cluster.FIRST_SEED);
        cluster.runOn(healthy, System.err::println, work);
        int requests = healthy.host(0).faults.counts().get(Faults.CUT_AFTER);
        boolean everywhere = "all".equals(System.getProperty("verba.cuts"));
        SplittableRandom random = new SplittableRandom(Cluster.FIRST_SEED);
        List<String> notices = new CopyOnWriteArrayList<>();
        List<Future<?>> runs = new ArrayList<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (int run = 0; run < (everywhere ? 2 * requests : 8); run++) {
                Rack rack = rack(secondGigabits, random.nextLong());
                rack.host(random.nextInt(2))
                        .faults
                        .plan(new Faults.Fault(
                                run % 2 == 0 ? Faults.CUT_BEFORE : Faults.CUT_AFTER,
                                everywhere ? run / 2 : random.nextInt(requests)));
                runs.add(threads.submit(() -> {
                    cluster.runOn(rack, notices::add, work);
                    rack.assertNoMistakeAndNoLeak();
                    return null;
                }));
            }
        }
        for (Future<?> run : runs) {
            run.get();
        }
        assertTrue(2
                        * notices.stream()
                                .filter(line -> line.contains("from now on"))
                                .count()
                > runs.size());
    }

    private static Rack rack(int secondGigabits, long seed) {
        Rack rack = new Rack(Profile.ROCE, 2, seed);
        return secondGigabits == 0 ? rack : rack.withCard(Profile.ROCE, secondGigabits);
    }

    /**
     * By the model's clock the wire takes 80 ns for 1,000 bytes. Packing is said to take 70, and so is combining. One after
     * the other, a send would take 1.9 times as long as the wire, a reduce 2.75 and an all-reduce 2.3.
     */
    @ParameterizedTest
    @CsvSource({
        "send, 2, default, 1.15",
        "reduce, 2, default, 1.4",
        "reduce, 1, 4m, 1.3",
        "allReduce, 2, default, 1.65",
        "allReduce, 1, default, 1.85",
        "allReduce, 1, 4m, 1.6"
    })
    void packingTheWireAndCombiningOverlap(String call, int hosts, String segment, double mostTimesTheWire)
            throws Exception {
        int count = 1 << 19;
        Rack rack = new Rack(Profile.INFINIBAND, 2, Cluster.FIRST_SEED);
        Clock clock = rack.newClock();
        LongAccumulator end = new LongAccumulator(Math::max, 0);
        Cluster cluster = Cluster.threaded(2);
        if (!segment.equals("default")) {
            cluster.with("coll_segment_size", segment);
        }
        cluster.with("btl", "self,rdma")
                .with("btl_tcp_if_include", "lo")
                .onHosts(rank -> rank % hosts)
                .runOn(rack, System.err::println, world -> {
                    int rank = world.getRank();
                    long[] own = LongStream.range(0, count).map(i -> i + rank).toArray();
                    long[] result = new long[count];
                    long[] combined = {0};
                    Op sum = Op.ofLongs(
                            (left, right) -> {
                                combined[0] += Long.BYTES;
                                return left + right;
                            },
                            true);
                    Counter packed = LocalRank.current().engine.diagnostics().counter("slab_packed_bytes");
                    world.barrier();
                    clock.enter(rack.host(rank), () -> (packed.value() + combined[0]) * 70 / 1000);
                    switch (call) {
                        case "reduce" -> world.reduce(own, result, count, MPI.LONG, sum, 0);
                        case "allReduce" -> world.allReduce(own, result, count, MPI.LONG, sum);
                        default -> {
                            if (rank == 1) {
                                world.send(own, count, MPI.LONG, 0, 0);
                            } else {
                                world.recv(result, count, MPI.LONG, 1, 0);
                            }
                        }
                    }
                    end.accumulate(clock.leave(rack.host(rank)));
                    if (rank == 0) {
                        assertArrayEquals(
                                LongStream.range(0, count)
                                        .map(i -> (call.equals("send") ? i : 2 * i) + 1)
                                        .toArray(),
                                result);
                    }
                });
        rack.assertNoMistakeAndNoLeak();
        double timesTheWire = (double) end.get() / (count * 8.0 * 80 / 1000);
        System.out.printf(
                "%s of 4 MiB on %d hosts, segments %s, modelled: %d us, %.2f times the wire%n",
                call, hosts, segment, end.get() / 1000, timesTheWire);
        assertTrue(timesTheWire > 1 && timesTheWire < mostTimesTheWire, timesTheWire + " times the wire's time");
    }

    /** Memory in the global scope is never cached, so each call registers it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @SuppressWarnings("restricted")
    void aCollectiveRegistersEachOffHeapBufferOnce(boolean global) throws Exception {
        int ranks = 4;
        int block = 100_000;
        int count = ranks * block;
        run(new Rack(Profile.INFINIBAND, ranks, Cluster.FIRST_SEED), ranks, world -> {
            int rank = world.getRank();
            try (Arena arena = Arena.ofConfined()) {
                Arena scope = global ? Arena.global() : arena;
                MemorySegment in = arena.allocateFrom(JAVA_INT, Ints.array(count, i -> Trials.value(rank, i)))
                        .reinterpret(scope, null);
                MemorySegment out = arena.allocate(JAVA_INT, count).reinterpret(scope, null);
                for (int call = 1; call <= 2; call++) {
                    world.allToAll(in, block, MPI.INT, out, block, MPI.INT);
                    assertEquals(global ? 2 * call : 2, Cluster.counter("rdma_cache_misses"));
                    assertEquals((ranks - 1L) * call, Cluster.counter("rdma_reads"));
                }
                assertArrayEquals(
                        Ints.array(count, i -> Trials.value(i / block, rank * block + i % block)),
                        out.toArray(JAVA_INT));
                world.allReduce(out, count, MPI.INT, MPI.SUM);
                long rings = Cluster.counter("rdma_cache_misses") - (global ? 5 : 2);
                assertTrue(rings == 1 || rings == 2, rings + " rings of slabs for two partners");
            }
        });
    }
}
