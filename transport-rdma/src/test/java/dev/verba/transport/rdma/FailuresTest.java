package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_DEVICE_FATAL;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_PORT_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_FATAL;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_DOWN;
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
import dev.verba.transport.rdma.strict.Faults.Fault;
import dev.verba.transport.rdma.strict.Host;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.QueuePair;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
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
        near.host.faults.failNext("ibv_post_send");
        assertTrue(near.trySend(far, 1000));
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
    void theTargetOfAForbiddenAccessLearnsOfItByAnEvent() throws Exception {
        link(Profile.INFINIBAND);
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(100).address();
            DirectAccess direct = far.link(near).directAccess();
            Registration local = direct.register(address, 100, arena.scope(), false);
            assertTrue(direct.tryWrite(local, address, 12345, address, 100, () -> {}));
            pollUntil(() -> !near.failures.isEmpty());
            assertMentions(near.failures.get(far.rank).reason(), "access violation");
            assertEquals(1, fabric.takeMistakes().size());
        }
    }

    @Test
    void aPortThatGoesDownFailsTheLinksThatSend() throws Exception {
        link(Profile.INFINIBAND);
        near.host.adapter().state = IBV_PORT_DOWN;
        near.fill(far, 8);
        assertMentions(near.failures.get(far.rank).reason(), "rank 1", "the path is lost");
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
        for (Fault fault : open(profile).host.faults.spread(8)) {
            Host host = fabric.addHost(profile);
            host.faults.plan(fault);
            try {
                open(host, Map.of());
                assertEquals("ibv_query_gid", fault.call(), "only an unreadable GID can be passed over");
            } catch (TransportUnavailableException e) {
                assertMentions(e.getMessage(), fault.call().equals("ibv_query_gid") ? "no GID" : "(errno 5)");
                assertEquals(List.of(), host.opened(Object.class));
                assertEquals(0, host.pinnedBytes());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFaultInAnyCallOfLinkingIsKnownToBothEnds(Profile profile) throws Exception {
        near = open(profile);
        far = open(profile);
        List<Fault> faults = new ArrayList<>(List.of(new Fault("ibv_create_cq", 0), new Fault("ibv_reg_mr", 0)));
        IntStream.range(0, 3).forEach(earlier -> faults.add(new Fault("ibv_modify_qp", earlier)));
        if (profile == Profile.SMALL) {
            faults.addAll(List.of(new Fault("ibv_reg_mr", 1), new Fault("ibv_post_recv", 2)));
        }
        int regions = near.host.opened(MemoryRegion.class).size();
        for (Fault fault : faults) {
            int made = near.host.faults.counts().getOrDefault(fault.call(), 0);
            near.host.faults.plan(new Fault(fault.call(), made + fault.earlier()));
            assertMentions(negotiate(near, far).getFirst(), "on rank 0, mlx5_0:1", fault.call(), "errno 5");
            assertEquals(List.of(), far.host.opened(QueuePair.class));
            assertEquals(regions, near.host.opened(MemoryRegion.class).size());
            settle(near, far);
        }
        near.host.faults.failNext("ibv_create_qp"); // It is tried again with less inline space.
        connect(near, far);
        exchangeFrames(near, far);
        assertEquals(Map.of(), near.failures);
    }

    @Test
    void closingDoesNotWaitForALinkThatIsBeingMade() throws Exception {
        near = open(Profile.SMALL);
        Talk talk = new Talk(new LinkedBlockingQueue<>(), new LinkedBlockingQueue<>());
        Future<String> attempt = start(near, near, talk);
        for (int step = 0; step < 2; step++) { // Its ports, and what it knows of their paths.
            talk.in().add(talk.out().take());
        }
        byte[] offer = talk.out().take();
        near.transport.close();
        assertEquals(List.of(), near.host.opened(Object.class));
        talk.in().add(offer);
        assertInstanceOf(
                IOException.class,
                assertThrows(ExecutionException.class, attempt::get).getCause());
    }
}
