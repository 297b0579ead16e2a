package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_DEVICE_FATAL;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_PORT_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_FATAL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.QueuePair;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailuresTest extends OnStrictFabric {
    private Node near;
    private Node far;
    private Node other;

    private void link(Profile profile) throws Exception {
        near = open(profile);
        far = open(profile);
        other = open(profile);
        connect(near, other);
        connect(near, far);
    }

    private void pollUntil(BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            near.poll();
            Thread.sleep(0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDeadPeerFailsItsLinkAndNoOther(Profile profile) throws Exception {
        link(profile);
        far.transport.close();
        near.fill(far, 1000);
        LinkFailure failure = near.failures.get(far.rank);
        assertTrue(failure.peerMayBeDead());
        assertMentions(failure.reason(), "rank 1", "mlx5_0:1", "the peer has ended or the path is lost");
        assertEquals(Link.FULL, near.link(far).claim(8));
        exchangeFrames(near, other);
        assertEquals(Set.of(far.rank), near.failures.keySet());
    }

    @Test
    void aRefusedPostFailsTheLinkAtTheNextPoll() throws Exception {
        link(Profile.ROCE);
        near.host.postErrno = 5;
        assertTrue(near.trySend(far, 1000));
        near.host.postErrno = 0;
        assertTrue(near.poll() > 0);
        assertMentions(near.failures.get(far.rank).reason(), "ibv_post_send", "errno 5");
        exchangeFrames(near, other);
    }

    @Test
    void aTransferThatFailsNeverCompletes() throws Exception {
        link(Profile.ROCE);
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(100).address();
            DirectAccess direct = near.link(far).directAccess();
            Registration local = direct.register(address, 100, arena.scope(), true);
            AtomicInteger completions = new AtomicInteger();
            assertTrue(direct.tryRead(local, address, 12345, address, 100, completions::incrementAndGet));
            settle(near);
            assertEquals(0, completions.get());
            assertEquals(Set.of(far.rank), near.failures.keySet());
            assertFalse(direct.tryRead(local, address, 12345, address, 100, completions::incrementAndGet));
            assertEquals(List.of("remote memory not registered for this"), fabric.takeMistakes());
            near.transport.close();
            local.release();
        }
    }

    @Test
    void anEventOnAQueuePairFailsThatLink() throws Exception {
        link(Profile.SMALL);
        near.host.adapter().raise(IBV_EVENT_QP_FATAL, near.queuePair().number(), "local work queue catastrophic error");
        pollUntil(() -> !near.failures.isEmpty());
        assertMentions(near.failures.get(far.rank).reason(), "catastrophic");
        exchangeFrames(near, other);
    }

    @Test
    void aDeviceThatDiesFailsEveryLink() throws Exception {
        link(Profile.INFINIBAND);
        near.host.adapter().raise(IBV_EVENT_DEVICE_FATAL, 0, "local catastrophic error");
        pollUntil(() -> !near.failures.isEmpty());
        assertEquals(Set.of(far.rank, other.rank), near.failures.keySet());
        assertFalse(near.failures.get(far.rank).peerMayBeDead());
    }

    @Test
    void aBriefOutageOfOurPortIsToldAndOutlived() throws Exception {
        link(Profile.INFINIBAND);
        near.host.adapter().raise(IBV_EVENT_PORT_ERR, 2, "another port's error");
        near.host.adapter().raise(IBV_EVENT_PORT_ERR, 1, "port error");
        pollUntil(() -> !near.notices.isEmpty());
        assertEquals(List.of("[verba] rank 0: mlx5_0:1 reports \"port error\""), near.notices);
        exchangeFrames(near, far);
    }

    @ParameterizedTest
    @EnumSource
    void aFaultInAnyCallOfOpeningLeavesNothingOpen(Profile profile) throws Exception {
        for (int call = 0; ; call++) {
            Host host = fabric.addHost(profile);
            host.callsUntilFault = call;
            try {
                open(host, Map.of());
                assertTrue(host.callsUntilFault >= 0 && call > 5, "a fault went unnoticed");
                return;
            } catch (TransportUnavailableException e) {
                assertMentions(e.getMessage(), "mlx5_0", "ibv_", "Input/output error");
                assertEquals(List.of(), host.opened(Object.class));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFaultInAnyCallOfLinkingIsKnownToBothEnds(Profile profile) throws Exception {
        near = open(profile);
        far = open(profile);
        long pinnedBytes = near.host.pinnedBytes();
        int refusals = 0;
        for (int call = 0; near.host.callsUntilFault < 0; call++) {
            near.host.callsUntilFault = call;
            int links = near.host.opened(QueuePair.class).size();
            List<String> reasons = negotiate(near, far);
            if (reasons.isEmpty()) { // A refused queue pair is tried again with less inline space.
                exchangeFrames(near, far);
                pinnedBytes = near.host.pinnedBytes();
            } else {
                refusals++;
                assertMentions(reasons.getFirst(), "on rank 0, mlx5_0:1", "Input/output error");
                assertEquals(links, far.host.opened(QueuePair.class).size());
                assertEquals(pinnedBytes, near.host.pinnedBytes());
                settle(near, far);
            }
        }
        assertTrue(refusals >= 4);
        assertEquals(Map.of(), near.failures);
    }

    @Test
    void closingDoesNotWaitForALinkThatIsBeingMade() throws Exception {
        near = open(Profile.SMALL);
        Talk talk = new Talk(new LinkedBlockingQueue<>(), new LinkedBlockingQueue<>());
        Future<String> attempt = start(near, near, talk);
        byte[] offer = talk.out().take();
        near.transport.close();
        assertEquals(List.of(), near.host.opened(Object.class));
        talk.in().add(offer);
        assertInstanceOf(
                IOException.class,
                assertThrows(ExecutionException.class, attempt::get).getCause());
    }
}
