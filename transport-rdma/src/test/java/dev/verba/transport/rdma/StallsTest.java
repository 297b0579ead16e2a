package dev.verba.transport.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.transport.Resumable.Remains;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A driver that stops working on a queue pair and says nothing, and the waits that must not be taken for that. */
class StallsTest extends OnStrictFabric {
    /** Ahead of the real clock, so that only the test's looks count. */
    private long nowNanos = System.nanoTime() + 1000 * StallWatch.LOOK_INTERVAL_NANOS;

    private Node near;
    private Node far;

    private Node openSoftRoce(Map<String, String> params) throws Exception {
        Host host = fabric.addHost(Profile.ROCE);
        host.removeAdapters();
        host.addAdapter("rxe0", Profile.ROCE);
        return open(host, params);
    }

    private void link(Map<String, String> params) throws Exception {
        near = openSoftRoce(params);
        far = openSoftRoce(params);
        connect(near, far);
    }

    private void look(Node node, long secondsLater) {
        nowNanos += secondsLater * StallWatch.LOOK_INTERVAL_NANOS;
        ((RdmaTransport) node.transport).doChores(nowNanos);
    }

    private void pollFor(int seconds, Node node) {
        for (int i = 0; i < seconds; i++) {
            look(node, 1);
            settle(node);
        }
    }

    /** The short frame is not signalled, so no completion is due for it. */
    @ParameterizedTest
    @ValueSource(ints = {8, 5000})
    void aStalledLinkFailsAndKeepsItsFrame(int bytes) throws Exception {
        link(Map.of());
        near.queuePair().stalled = true;
        send(near, far, bytes);
        pollFor(29, near);
        assertEquals(Map.of(), near.failures);
        pollFor(4, near);
        assertMentions(near.failures.get(far.rank).reason(), "rxe0:1", "unfinished for 30 s", "btl_rdma_timeout");
        Remains remains = near.link(far).resumable().stop();
        assertEquals(
                List.of(bytes),
                remains.frames().stream().map(frame -> frame.length).toList());
    }

    @Test
    void aLongerTimeoutIsMorePatient() throws Exception {
        link(Map.of("btl_rdma_timeout", "20"));
        near.queuePair().stalled = true;
        send(near, far, 5000);
        pollFor(119, near);
        assertEquals(Map.of(), near.failures);
        pollFor(4, near);
        assertMentions(near.failures.get(far.rank).reason(), "unfinished for 120 s");
    }

    @Test
    void anIdleLinkIsAskedOnceAndLeftAlone() throws Exception {
        link(Map.of());
        send(near, far, 8);
        long posted = near.queuePair().posted;
        pollFor(100, near);
        assertEquals(posted + 1, near.queuePair().posted);
        exchangeFrames(near, far);
        assertEquals(Map.of(), near.failures);
    }

    @Test
    void aCompletionThatIsOnlyUnreadIsNoStall() throws Exception {
        link(Map.of());
        send(near, far, 5000);
        for (int i = 0; i < 100; i++) {
            look(near, 3600);
        }
        exchangeFrames(near, far);
        assertEquals(Map.of(), near.failures);
    }

    @Test
    void aSendMayWaitForItsReceiverForAnyTime() throws Exception {
        Node hub = openShortOfBuffers();
        List<Node> peers = new ArrayList<>();
        while (hub.host.adapter().receiverNotReady == 0) {
            peers.add(openSoftRoce(Map.of()));
            connect(peers.getLast(), hub);
            peers.getLast().fill(hub, 8);
        }
        Node last = peers.getLast();
        for (int i = 0; i < 100; i++) {
            fabric.pause(false); // The card tries again.
            pollFor(1, last);
        }
        assertTrue(hub.received(last) < last.sent(hub));
        settle(hub, last);
        assertEquals(last.sent(hub), hub.received(last));
        assertEquals(Map.of(), last.failures);
    }
}
