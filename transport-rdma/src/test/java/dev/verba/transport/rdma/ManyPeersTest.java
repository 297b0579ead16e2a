package dev.verba.transport.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.transport.Link;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.QueuePair;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rank pins, queues included, as its links grow. One transport plays all of its peers. */
class ManyPeersTest extends OnStrictFabric {
    private static final long MIB = 1 << 20;

    private static List<Link> connect(Node hub, Node peers, int count) throws Exception {
        List<Link> links = new ArrayList<>();
        while (links.size() < count) {
            connect(hub, peers);
            links.add(hub.link(peers));
        }
        return links;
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
        fabric.pause(true);
        for (Link link : links) {
            while (link.claim(link.limits().maxFrameBytes()) != Link.FULL) {
                link.commit();
            }
        }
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
