package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_RELAXED_ORDERING;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.memory.Registration;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.transport.rdma.strict.Adapter;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.StrictDomain;
import dev.verba.transport.rdma.strict.StrictQueuePair;
import dev.verba.transport.rdma.verbs.PortSite;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice among a host's ports, and the use of several. */
class RailsTest extends OnStrictFabric {
    private Host host(Profile profile, int... gigabits) {
        Host host = fabric.addHost(profile);
        host.removeAdapters();
        for (int i = 0; i < gigabits.length; i++) {
            host.addAdapter("mlx5_" + i, profile).at(gigabits[i], 10);
        }
        return host;
    }

    private static List<String> order(Host host, int localRank) throws Exception {
        return new PortFinder(host, Params.of(Map.of()))
                .find(localRank).stream().map(port -> port.name().device()).toList();
    }

    /** Moves the bytes each way, and checks them at the instant at which the link says that they are there. */
    private static void transfer(Node near, Node far, int bytes) {
        try (Arena arena = Arena.ofConfined()) {
            byte[] data = new byte[bytes];
            new Random(bytes).nextBytes(data);
            MemorySegment source = arena.allocateFrom(JAVA_BYTE, data);
            MemorySegment read = arena.allocate(bytes);
            MemorySegment written = arena.allocate(bytes);
            DirectAccess here = near.link(far).directAccess();
            DirectAccess there = far.link(near).directAccess();
            Registration from = here.register(source.address(), bytes, arena.scope(), false);
            Registration readInto = there.register(read.address(), bytes, arena.scope(), true);
            Registration writeInto = there.register(written.address(), bytes, arena.scope(), true);
            List<Long> mismatches = new ArrayList<>();
            far.onArrival = () -> mismatches.add(source.mismatch(written));
            assertTrue(there.tryRead(
                    readInto,
                    read.address(),
                    from.key(),
                    source.address(),
                    bytes,
                    () -> mismatches.add(source.mismatch(read))));
            assertTrue(here.tryWrite(
                    from,
                    source.address(),
                    writeInto.key(),
                    written.address(),
                    bytes,
                    () -> assertTrue(near.trySend(far, 8))));
            settle(near, far);
            far.onArrival = () -> {};
            assertEquals(List.of(-1L, -1L), mismatches);
            List.of(from, readInto, writeInto).forEach(Registration::release);
        }
    }

    @Test
    void portsAreRankedByRateAndThenDistanceAndAManagementPortNever() throws Exception {
        Host host = host(Profile.INFINIBAND, 100, 200, 200, 400);
        host.adapter("mlx5_1").at(200, 32);
        host.adapter("mlx5_3").site = new PortSite(400_000, 0, 10, true, PortSite.NOT_SAID);
        for (int rank = 0; rank < 3; rank++) {
            assertEquals(List.of("mlx5_2", "mlx5_1", "mlx5_0"), order(host, rank));
        }
        assertMentions(
                String.join(" ", new RdmaProvider(host).diagnose(Params.of(Map.of()))),
                "mlx5_1:1 comes after mlx5_2:1: it is further",
                "mlx5_0:1 comes after mlx5_1:1: it is slower",
                "400 Gb/s, NUMA node 0 at distance 10, for managing switches");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theRanksOfASocketAreSpreadOverItsPortsHoweverTheyAreNumbered(int stride) throws Exception {
        Host host = host(Profile.INFINIBAND, 200, 200, 200, 200);
        host.adapter("mlx5_0").at(200, 32);
        host.adapter("mlx5_1").at(200, 32);
        List<String> firsts = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            firsts.add(order(host, i * stride).getFirst());
        }
        assertEquals(
                List.of("mlx5_2", "mlx5_2", "mlx5_3", "mlx5_3"),
                firsts.stream().sorted().toList());
    }

    @Test
    void portsArePairedBySubnetWhateverTheirNames() throws Exception {
        Host one = host(Profile.ROCE, 100, 100);
        Host other = host(Profile.ROCE, 100, 100);
        one.adapter("mlx5_0").addAddress("198.51.100.1");
        one.adapter("mlx5_1").addAddress("203.0.113.1");
        other.adapter("mlx5_0").addAddress("203.0.113.2");
        other.adapter("mlx5_1").addAddress("198.51.100.2");
        Node near = open(one, Map.of());
        Node far = open(other, Map.of());
        connect(near, far);
        assertEquals(6, one.faults.counts().get("ibv_modify_qp"), "no wrong pair was tried");
        assertMentions(near.link(far).route(), "mlx5_0:1 (100 Gb/s, NUMA node 0 at distance 10) to mlx5_1:1");
        transfer(near, far, 1 << 20);
    }

    @Test
    void aDeadFirstPortIsTriedForTwoHostsAndThenNoMore() throws Exception {
        Host hub = host(Profile.INFINIBAND, 200, 100);
        hub.adapter("mlx5_0").cutCable();
        Node near = open(hub, IMPATIENT);
        List<Host> hosts = IntStream.range(0, 4)
                .mapToObj(_ -> host(Profile.INFINIBAND, 100))
                .toList();
        List<Integer> tried = new ArrayList<>();
        for (int host : new int[] {0, 0, 1, 1, 2, 3}) {
            int before = hub.faults.counts().getOrDefault("ibv_modify_qp", 0);
            Node far = open(hosts.get(host), IMPATIENT);
            connect(near, far);
            tried.add((hub.faults.counts().get("ibv_modify_qp") - before) / 3);
            exchangeFrames(near, far);
            assertTrue(near.link(far).route().startsWith("mlx5_1:1"));
        }
        assertEquals(List.of(2, 1, 2, 1, 1, 1), tried);
    }

    @Test
    void aHostWithNoPathIsRefusedAtOnceTheSecondTime() throws Exception {
        Host lost = host(Profile.INFINIBAND, 100);
        lost.adapter().cutCable();
        Node near = open(host(Profile.INFINIBAND, 100), IMPATIENT);
        String reason = negotiate(near, open(lost, IMPATIENT)).getFirst();
        Integer made = near.host.faults.counts().get("ibv_create_qp");
        assertEquals(reason, negotiate(near, open(lost, IMPATIENT)).getFirst());
        assertEquals(made, near.host.faults.counts().get("ibv_create_qp"));
    }

    @Test
    void aLookUpThatTimesOutIsTriedAgain() throws Exception {
        Node near = open(Profile.ROCE);
        Node far = open(Profile.ROCE);
        near.host.adapter().lookUpsToLose = 4;
        connect(near, far);
        exchangeFrames(near, far);
    }

    @ParameterizedTest
    @CsvSource({"-1, 106", "160, 160"})
    void theTrafficClassIsTheSitesOrElseTheUsualOne(int said, int lossless) throws Exception {
        fabric.keepLosslessOnly(lossless, 0);
        List<Node> ends = new ArrayList<>();
        for (Host host : List.of(host(Profile.ROCE, 100), host(Profile.ROCE, 100))) {
            host.adapter().site = new PortSite(100_000, 0, 10, false, said);
            ends.add(open(host, Map.of()));
        }
        connect(ends.get(0), ends.get(1));
        exchangeFrames(ends.get(0), ends.get(1));
    }

    @ParameterizedTest
    @CsvSource({"INFINIBAND, 100, 100, 50", "ROCE, 200, 100, 33", "SMALL, 400, 200, 33", "ROCE, 100, 25, 0"})
    void longTransfersAreStripedInProportionToTheRates(Profile profile, int fast, int slow, int slowPercent)
            throws Exception {
        fabric.placingWritesLate();
        Node near = open(host(profile, fast, slow), Map.of());
        Node far = open(host(profile, fast, slow), Map.of());
        connect(near, far);
        for (int bytes : new int[] {1, 65_535, 65_536, 65_537, 100_001, (5 << 20) + 1}) {
            transfer(near, far, bytes);
        }
        Adapter second = near.host.adapter("mlx5_1");
        assertEquals(slowPercent, 100.0 * second.bytesSent / (second.bytesSent + near.host.adapter().bytesSent), 2);
    }

    @ParameterizedTest
    @CsvSource({
        "mlx5_0, 200, 0, 1",
        "mlx5_0, 400, 0, 2",
        "mlx5_0, 800, 0, 3",
        "mlx5_bond_0, 100, 0, 2",
        "mlx5_0, 100, 4, 4"
    })
    void aPortThatOneQueuePairCannotFillGetsMore(String device, int gigabits, String wanted, int expected)
            throws Exception {
        fabric.placingWritesLate();
        List<Node> ends = new ArrayList<>();
        for (Host host : List.of(host(Profile.INFINIBAND), host(Profile.INFINIBAND))) {
            host.addAdapter(device, Profile.INFINIBAND).at(gigabits, 10);
            ends.add(open(host, Map.of("btl_rdma_queue_pairs", wanted)));
        }
        Node near = ends.get(0);
        Node far = ends.get(1);
        connect(near, far);
        transfer(near, far, 1 << 20);
        List<StrictQueuePair> queuePairs = near.host.opened(StrictQueuePair.class);
        assertEquals(expected, queuePairs.size());
        queuePairs.forEach(each -> assertTrue(each.posted > 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void messagesMayBeReorderedOnTheBusAndWindowsNever(boolean allowed) throws Exception {
        Node near = open(fabric.addHost(Profile.ROCE), Map.of("btl_rdma_relaxed_ordering", "" + allowed));
        Node far = open(Profile.ROCE);
        connect(near, far);
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(100).address();
            DirectAccess direct = near.link(far).directAccess();
            direct.register(address, 100, arena.scope(), true).release();
            assertEquals(
                    allowed,
                    isRelaxed(near.host.opened(StrictDomain.Region.class).getLast()));
            Registration window = direct.expose(address, 100);
            assertFalse(isRelaxed(near.host.opened(StrictDomain.Region.class).getLast()));
            window.release();
        }
    }

    private static boolean isRelaxed(StrictDomain.Region region) {
        return (region.access & IBV_ACCESS_RELAXED_ORDERING) != 0;
    }

    @Test
    void aReleasedLinkTakesNoSharedBufferWithIt() throws Exception {
        Node near = open(Profile.INFINIBAND);
        Node far = open(Profile.INFINIBAND);
        connect(near, far);
        far.fill(near, 8);
        near.transport.release(near.link(far));
        while (!near.host.opened(StrictQueuePair.class).isEmpty()) {
            near.poll();
            Thread.sleep(0, 400_000); // So that its chores fall due with frames still unpolled.
        }
        assertEquals(0, near.host.sharedBuffersLost);
    }
}
