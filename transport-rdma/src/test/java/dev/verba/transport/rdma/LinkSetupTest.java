package dev.verba.transport.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange.GlobalRoute;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinkSetupTest extends OnStrictFabric {
    private List<Node> link(Host one, Host other, Map<String, String> params) throws Exception {
        List<Node> ends = List.of(open(one, params), open(other, params));
        connect(ends.get(0), ends.get(1));
        exchangeFrames(ends.get(0), ends.get(1));
        return ends;
    }

    @Test
    void unlikeCardsAgreeOnWhatBothCanDo() throws Exception {
        Node large = open(fabric.addHost(Profile.ROCE), Map.of("btl_rdma_eager_limit", "64k"));
        Node small = open(Profile.SMALL);
        connect(large, small);
        exchangeFrames(large, small);
        assertEquals(512, large.queuePair().receiving.mtuBytes());
        assertEquals(2, large.queuePair().sending.readsStarted());
        assertEquals(32 << 10, large.link(small).limits().maxFrameBytes());
    }

    @Test
    void theEagerLimitIsHonoured() throws Exception {
        List<Node> ends =
                link(fabric.addHost(Profile.ROCE), fabric.addHost(Profile.ROCE), Map.of("btl_rdma_eager_limit", "64k"));
        assertEquals(64 << 10, ends.get(0).link(ends.get(1)).limits().eagerBytes());
    }

    @Test
    void infinibandGoesByLidWithinASubnet() throws Exception {
        fabric.keepLosslessOnly(0, 3);
        List<Node> ends = link(
                fabric.addHost(Profile.INFINIBAND),
                fabric.addHost(Profile.INFINIBAND),
                Map.of("btl_rdma_service_level", "3"));
        Node node = ends.getFirst();
        assertNull(node.queuePair().receiving.route().global());
        assertEquals(3, node.queuePair().receiving.route().serviceLevel());
        assertEquals(2, node.queuePair().initial.pkeyIndex(), "the full membership");
        assertTrue(node.trySend(ends.getLast(), 188), "128 bytes were asked for, and the card gave more");
        assertEquals(2, node.counter("rdma_inline_sends"));
    }

    @Test
    void infinibandAddsAGlobalRouteWhereItIsNeeded() throws Exception {
        Host elsewhere = fabric.addHost(Profile.INFINIBAND);
        elsewhere.adapter().gids.set(0, new Gid(0xfec0_0000_4d00_0001L, 77, false));
        assertMentions(
                negotiate(open(elsewhere, Map.of()), open(Profile.INFINIBAND)).getFirst(), "one InfiniBand subnet");
        Host routable = fabric.addHost(Profile.INFINIBAND);
        routable.adapter().gids.set(0, new Gid(0xfec0_0000_4e00_0002L, 78, false));
        Node routed = link(elsewhere, routable, Map.of()).getFirst();
        assertEquals(0x4e00, routed.queuePair().receiving.route().peerLid());
        Host virtual = fabric.addHost(Profile.INFINIBAND);
        virtual.adapter().needsGlobalRoute = true;
        link(virtual, fabric.addHost(Profile.INFINIBAND), Map.of());
    }

    @Test
    void roceFindsEachHostsOwnGidIndex() throws Exception {
        fabric.keepLosslessOnly(106, 0);
        List<Node> ends = link(
                fabric.addHost(Profile.ROCE), fabric.addHost(Profile.ROCE), Map.of("btl_rdma_traffic_class", "106"));
        GlobalRoute there = ends.get(0).queuePair().receiving.route().global();
        GlobalRoute back = ends.get(1).queuePair().receiving.route().global();
        assertNotEquals(there.gidIndex(), back.gidIndex());
        assertEquals(106, there.trafficClass());
    }

    @Test
    void anAddressOnTheWrongNetworkIsNamedAndASubnetPicksTheRightOne() throws Exception {
        Host crowded = fabric.addHost(Profile.ROCE);
        crowded.adapter().addAddress("203.0.113.9");
        assertMentions(
                negotiate(open(crowded, IMPATIENT), open(fabric.addHost(Profile.ROCE), IMPATIENT))
                        .getFirst(),
                "203.0.113.9",
                "timed out",
                "btl_rdma_ipaddr_include");
        link(crowded, fabric.addHost(Profile.ROCE), Map.of("btl_rdma_ipaddr_include", "192.0.2.0/24"));
    }

    @Test
    void aDeviceWithNoReliableConnectionsIsRefusedAtBothEnds() throws Exception {
        Host host = fabric.addHost(Profile.ROCE);
        host.adapter().hasReliableConnections = false;
        assertMentions(
                negotiate(open(host, Map.of()), open(Profile.ROCE)).getLast(),
                "on rank 0",
                "ibv_create_qp",
                "not supported");
    }

    @Test
    void anInfinibandCardWithNoInlineSendsAndHugeMessagesWorks() throws Exception {
        List<Host> hosts = List.of(fabric.addHost(Profile.INFINIBAND), fabric.addHost(Profile.INFINIBAND));
        for (Host host : hosts) {
            host.adapter().inlineBytes = 0;
            host.adapter().maxMessageBytes = 1L << 31;
        }
        assertEquals(0, link(hosts.get(0), hosts.get(1), Map.of()).getFirst().counter("rdma_inline_sends"));
    }

    @Test
    void aProofWhoseLastBytesCameFirstIsNotYetBelieved() throws Exception {
        fabric.tearWrites(true);
        Node near = open(fabric.addHost(Profile.ROCE), IMPATIENT);
        assertMentions(
                negotiate(near, open(fabric.addHost(Profile.ROCE), IMPATIENT)).getFirst(), "no RDMA path");
    }

    @Test
    void aNetworkThatDropsFullPacketsIsFoundOut() throws Exception {
        fabric.dropPacketsOver(1000);
        Node near = open(fabric.addHost(Profile.ROCE), IMPATIENT);
        Node far = open(fabric.addHost(Profile.ROCE), IMPATIENT);
        List<String> reasons = negotiate(near, far);
        assertEquals(2, reasons.size());
        for (String reason : reasons) {
            assertMentions(reason, "no RDMA path", "192.0.2.", "4791", "1024-byte");
        }
        settle(near, far);
        assertEquals(Map.of(), near.failures);
        assertEquals(List.of(), near.host.opened(QueuePair.class));
        fabric.dropPacketsOver(4096);
        Node other = open(Profile.ROCE);
        connect(near, other);
        exchangeFrames(near, other);
    }

    @Test
    void twoLimitedMembersOfAPartitionHaveNoPath() throws Exception {
        Map<String, String> params = Map.of("btl_rdma_timeout", "8", "btl_rdma_pkey", "0xffff");
        List<String> reasons = negotiate(
                open(fabric.addHost(Profile.INFINIBAND), params), open(fabric.addHost(Profile.INFINIBAND), params));
        assertMentions(reasons.getFirst(), "no RDMA path", "P_Key 0x7fff", "btl_rdma_pkey");
    }

    @Test
    void infinibandAndRoceDoNotMix() throws Exception {
        assertMentions(
                negotiate(open(Profile.INFINIBAND), open(Profile.ROCE)).getFirst(),
                "InfiniBand",
                "RoCE",
                "btl_rdma_if_include");
    }

    @Test
    void aLinkThatCannotPinItsBuffersNamesTheLimit() throws Exception {
        Host host = fabric.addHost(Profile.SMALL);
        host.lockedMemoryLimit = 1 << 20;
        Node near = open(host, Map.of());
        host.pinnedElsewhereBytes = 900 << 10;
        assertMentions(negotiate(near, open(Profile.SMALL)).getLast(), "on rank 0", "1024 KiB", "ulimit -l");
    }

    @ParameterizedTest
    @EnumSource
    void linksAreMadeAtOnceWhileAnotherThreadPolls(Profile profile) throws Exception {
        Node hub = open(profile);
        List<Node> peers = new ArrayList<>();
        List<FutureTask<Void>> attempts = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Node peer = open(profile);
            peers.add(peer);
            attempts.add(new FutureTask<>(() -> {
                Talk talk = new Talk(new LinkedBlockingQueue<>(), new LinkedBlockingQueue<>());
                Future<String> hubsEnd = start(hub, peer, talk);
                assertNull(start(peer, hub, new Talk(talk.in(), talk.out())).get());
                assertTrue(peer.trySend(hub, 8)); // Perhaps before the hub's call has returned.
                assertNull(hubsEnd.get());
                return null;
            }));
        }
        attempts.forEach(attempt -> Thread.ofPlatform().daemon().start(attempt));
        while (!attempts.stream().allMatch(Future::isDone)) {
            hub.poll();
            Thread.onSpinWait();
        }
        settle(hub);
        for (int i = 0; i < peers.size(); i++) {
            attempts.get(i).get();
            assertEquals(1, hub.received(peers.get(i)));
        }
    }
}
