package dev.verba.transport.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.collective.PlannedPeers;
import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.transport.rdma.strict.Chip;
import dev.verba.transport.rdma.strict.Clock;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.QueuePair;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rank pins, queues included, as its links grow. One transport plays all of its peers. */
class ManyPeersTest extends OnStrictFabric {
    private static final long MIB = 1 << 20;

    private static List<Link> connect(Node near, Node far, int count) throws Exception {
        List<Link> links = new ArrayList<>();
        while (links.size() < count) {
            connect(near, far);
            links.add(near.link(far));
        }
        return links;
    }

    private void fillUnheard(List<Link> links) {
        fabric.pause(true);
        for (Link link : links) {
            while (link.claim(link.limits().maxFrameBytes()) != Link.FULL) {
                link.commit();
            }
        }
    }

    /**
     * Plans the collectives of each rank of the root's host, and then makes the links of the one that has most, with 26 more for a
     * halo. The other ranks are taken to have used up their equal shares of 65,536 queue pairs.
     */
    @Test
    void aHostOf128AmongTenThousandRanksKeepsWithinItsCards() throws Exception {
        int size = 10_240;
        int perHost = 128;
        int[] hostOfRank = IntStream.range(0, size).map(rank -> rank / perHost).toArray();
        Hosts hosts = new Hosts(hostOfRank);
        int mostLinks = 26
                + IntStream.range(0, perHost)
                        .map(rank ->
                                PlannedPeers.of(rank, size, hosts, Map.of()).cardinality())
                        .max()
                        .orElseThrow();
        assertEquals(
                size - perHost,
                PlannedPeers.of(1, size, hosts, Map.of("coll_alltoall_algorithm", "direct"))
                        .cardinality());

        Host host = twoFastRails();
        Chip chip = host.adapter().chip;
        host.adapter("mlx5_1").chip = chip;
        chip.maxQueuePairs = 65_536;
        chip.queuePairs = chip.maxQueuePairs / perHost * (perHost - 1);
        Node rank = open(host, Map.of(), new ThreadJob(hostOfRank));
        List<Link> links = connect(rank, open(twoFastRails(), Map.of()), mostLinks);
        assertNotNull(
                links.getFirst()
                        .directAccess()
                        .register(MIB, 32 * MIB, Arena.ofAuto().scope(), true),
                "as much as all of the engine's slabs");
        fillUnheard(links);

        int queuePairs = perHost * host.opened(QueuePair.class).size();
        System.out.println("10,240 ranks, modelled: at most " + mostLinks + " links and " + host.pinnedBytes() / MIB
                + " MiB pinned a rank, and " + queuePairs + " queue pairs a host");
        assertTrue(links.getFirst().route().contains(" and "), "the first links have both rails");
        assertTrue(queuePairs < 65_536, queuePairs + " queue pairs");
        assertTrue(host.pinnedBytes() < 256 * MIB, host.pinnedBytes() / MIB + " MiB");
    }

    private Host twoFastRails() {
        Host host = fabric.addHost(Profile.INFINIBAND);
        host.adapter().at(400, 10);
        host.addAdapter("mlx5_1", Profile.INFINIBAND).at(400, 10);
        return host;
    }

    @Test
    void aCardThatHasNoMoreQueuePairsSaysSo() throws Exception {
        Host host = fabric.addHost(Profile.ROCE);
        host.adapter().chip.maxQueuePairs = 3;
        Node hub = open(host, Map.of());
        Node peers = open(Profile.ROCE);
        connect(hub, peers, 3);
        assertMentions(negotiate(hub, peers).getFirst(), "has 3 queue pairs", "allows 3 (max_qp)");
    }

    @Test
    void anIncastNeverFindsTheReceiverNotReady() throws Exception {
        int senders = 300;
        int each = 16;
        long frames = (long) senders * each;
        long workNanos = 500;
        Node peers = open(Profile.INFINIBAND);
        Node hub = open(Profile.INFINIBAND);
        List<Link> links = connect(peers, hub, senders);
        int[] sent = new int[senders];
        int[] arrived = new int[senders + 1];
        FrameSink counting = new FrameSink() {
            @Override
            public void onFrame(int peer, long address, int bytes) {
                assertEquals(arrived[NativeMemory.getInt(address)]++, NativeMemory.getInt(address + 4));
                arrived[senders]++;
            }

            @Override
            public void onLinkFailure(int peer, LinkFailure failure) {
                throw new AssertionError(failure.reason());
            }
        };
        int postsBefore = hub.host.faults.counts().get("ibv_post_srq_recv");
        Clock clock = new Clock(fabric, 1);
        clock.enter(hub.host, () -> arrived[senders] * workNanos);
        for (int turn = 0; arrived[senders] < frames; turn++) {
            for (int sender = 0; sender < senders && turn % 16 == 0; sender++) {
                Link link = links.get(sender);
                for (long frame; sent[sender] < each && (frame = link.claim(8)) != Link.FULL; link.commit()) {
                    NativeMemory.putInt(frame, sender);
                    NativeMemory.putInt(frame + 4, sent[sender]++);
                }
            }
            peers.poll();
            hub.transport.poll(counting);
        }
        hub.transport.poll(counting); // It hands back the last buffer.
        long nanos = clock.leave(hub.host);
        System.out.println("An incast of 300, modelled: " + nanos / frames + " ns a frame");
        assertEquals(0, hub.host.adapter().receiverNotReady);
        assertEquals(senders * each / 16, hub.host.faults.counts().get("ibv_post_srq_recv") - postsBefore);
        assertTrue(nanos < frames * (workNanos + 5 * Clock.CALL_NANOS), nanos + " ns");
    }

    @Test
    void aBusyLinkGetsTheBuffersOfIdleOnes() throws Exception {
        Node hub = open(Profile.INFINIBAND);
        Node idle = open(Profile.INFINIBAND);
        Node busy = open(Profile.INFINIBAND);
        connect(idle, hub, 12);
        connect(busy, hub);
        busy.fill(hub, 8);
        assertTrue(busy.sent(hub) < 10, busy.sent(hub) + " frames at first");
        int window = 0;
        for (int round = 0; round < 400 && window < 64; round++) {
            settle(hub, busy);
            int before = busy.sent(hub);
            busy.fill(hub, 8);
            window = busy.sent(hub) - before;
        }
        assertTrue(window >= 64, window + " frames in the end");
    }

    @Test
    void aRankThatCanPinTooFewBuffersLosesNothingToRetries() throws Exception {
        Node hub = openShortOfBuffers();
        List<Node> peers = new ArrayList<>();
        while (peers.size() < 6) {
            peers.add(open(Profile.SMALL));
            connect(peers.getLast(), hub);
            peers.getLast().fill(hub, 8);
        }
        assertTrue(hub.host.adapter().receiverNotReady > 0);
        settle(hub);
        peers.forEach(peer -> assertEquals(peer.sent(hub), hub.received(peer)));
    }

    @Test
    void aSenderThatWaitsForCreditNoticesThatItsPeerIsGone() throws Exception {
        Node near = open(Profile.ROCE);
        Node far = open(Profile.ROCE);
        connect(near, far);
        near.fill(far, 8);
        far.transport.close();
        while (near.failures.isEmpty()) {
            assertFalse(near.trySend(far, 8));
            near.poll();
            Thread.sleep(0);
        }
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0}, without a shared queue: {1}")
    @CsvSource({"INFINIBAND, false", "ROCE, false", "ROCE, true", "SMALL, true"})
    void aThousandBusyPeersTakeLessThan256MiB(Profile profile, boolean ownQueues) throws Exception {
        Host host = fabric.addHost(profile);
        if (ownQueues) {
            host.adapter().removeSharedQueues();
        }
        Node hub = open(host, Map.of(), 1001);
        Node peers = open(profile == Profile.SMALL ? Profile.ROCE : profile);
        List<Link> links = connect(hub, peers, 1000);
        fillUnheard(links);
        assertEquals(32 * MIB, hub.counter("rdma_pool_bytes"), "the send pool is at its largest");
        assertEquals(1000, host.opened(QueuePair.class).size());
        System.out.println(profile + ", 1,000 peers: " + host.pinnedBytes() / MIB + " MiB pinned");
        assertTrue(host.pinnedBytes() < 256 * MIB, host.pinnedBytes() / MIB + " MiB");
    }

    @Test
    void theUsualLimitOf8MiBServesAJobOf64WithEveryShareInUse() throws Exception {
        Host host = fabric.addHost(Profile.ROCE);
        host.lockedMemoryLimit = 8 * MIB;
        Node hub = open(host, Map.of(), 64);
        Node peers = open(Profile.ROCE);
        connect(hub, peers);
        assertNotNull(hub.link(peers)
                .directAccess()
                .register(MIB, 3 * MIB, Arena.ofAuto().scope(), true));
        fabric.pause(true);
        hub.fill(peers, 30_000);
        fabric.pause(false);
        connect(hub, peers, 62);
    }

    @Test
    void linksThatComeAndGoReuseTheirRoomInTheCompletionQueue() throws Exception {
        Node hub = open(Profile.INFINIBAND);
        Node visitors = open(Profile.INFINIBAND);
        for (int visit = 0; visit < 4; visit++) {
            connect(hub, visitors);
            exchangeFrames(hub, visitors);
            hub.transport.release(hub.link(visitors));
            while (!hub.host.opened(QueuePair.class).isEmpty()) {
                hub.poll();
                Thread.sleep(0);
            }
            hub.failures.clear();
        }
        assertEquals(1, hub.host.opened(CompletionQueue.class).size());
    }
}
