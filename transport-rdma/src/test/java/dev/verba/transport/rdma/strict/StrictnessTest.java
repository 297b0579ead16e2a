package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_RELAXED_ORDERING;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_QP_ACCESS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_INLINE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_SIGNALED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_LOC_LEN_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_REM_ACCESS_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_RETRY_EXC_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_RNR_RETRY_EXC_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_SUCCESS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_SEND;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.os.Errno;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange.GlobalRoute;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToReceive;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToSend;
import dev.verba.transport.rdma.verbs.QueuePairChange.Route;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows, with a wrong caller for each rule, that the double would catch the transport breaking it. */
class StrictnessTest {
    private static final int ALL_ACCESS = IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE;
    private static final int DEPTH = 4;

    private final Fabric fabric = new Fabric();

    private final class End {
        final Host host;
        final ProtectionDomain domain;
        final CompletionQueue completions;
        final QueuePair queuePair;
        final MemorySegment memory = Arena.ofAuto().allocate(2 << 20);
        final MemoryRegion region;

        End(Profile profile, int access) throws VerbsException {
            host = fabric.addHost(profile);
            Device device = host.open("mlx5_0");
            domain = device.allocateDomain();
            completions = device.createCompletionQueue(DEPTH - 1);
            queuePair = domain.createQueuePair(completions, null, DEPTH, DEPTH, 64);
            region = domain.register(memory.address(), memory.byteSize(), access);
            queuePair.modify(new Initialize(1, host.adapter().pkeys.size() - 1, ALL_ACCESS));
        }

        void connect(End peer, Route route, int timeout) throws VerbsException {
            queuePair.modify(new ReadyToReceive(route, 1024, peer.queuePair.number(), 0, 4, 12));
            queuePair.modify(new ReadyToSend(0, 4, timeout, 6, 0));
        }

        /** {@return a route from the GID at one index, counted from the table's end, to the peer's last} */
        Route routeTo(End peer, int fromEnd, int hopLimit, int trafficClass) {
            int index = host.adapter().gids.size() - 1 - fromEnd;
            return new Route(
                    1, 0, 0, new GlobalRoute(peer.host.adapter().gids.getLast(), index, hopLimit, trafficClass));
        }

        void connect(End peer, int lid, int mtuBytes, int reads) throws VerbsException {
            queuePair.modify(
                    new ReadyToReceive(new Route(1, lid, 0, null), mtuBytes, peer.queuePair.number(), 0, reads, 12));
            queuePair.modify(new ReadyToSend(0, reads, 14, 6, 0));
        }

        int post(int opcode, int flags, int bytes, End peer) {
            return queuePair.postSend(
                    1,
                    opcode,
                    flags,
                    memory.address(),
                    bytes,
                    region.localKey(),
                    peer.memory.address(),
                    peer.region.remoteKey());
        }

        int statusOf(int opcode, int bytes, End peer) {
            assertEquals(0, post(opcode, IBV_SEND_SIGNALED, bytes, peer));
            assertEquals(1, completions.poll());
            return completions.status(0);
        }
    }

    private End near;
    private End far;

    private void connect(int farAccess, int farMtuBytes, int farReads) throws VerbsException {
        near = new End(Profile.INFINIBAND, ALL_ACCESS);
        far = new End(Profile.INFINIBAND, farAccess);
        near.connect(far, far.host.adapter().lid, 4096, 4);
        far.connect(near, near.host.adapter().lid, farMtuBytes, farReads);
    }

    private void connect() throws VerbsException {
        connect(ALL_ACCESS, 4096, 4);
    }

    private void expect(String... mistakes) {
        assertEquals(List.of(mistakes), fabric.takeMistakes());
    }

    @Test
    void anAcknowledgedWriteIsInMemoryOnlyAfterALaterReadAndRelaxedOnesPassEachOther() throws Exception {
        fabric.placingWritesLate();
        for (int ordering : new int[] {0, IBV_ACCESS_RELAXED_ORDERING}) {
            connect(ALL_ACCESS | ordering, 4096, 4);
            assertEquals(IBV_WC_SUCCESS, near.statusOf(IBV_WR_RDMA_READ, 1, far));
            for (byte value = 1; value <= 2; value++) {
                near.memory.fill(value);
                assertEquals(IBV_WC_SUCCESS, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
            }
            assertEquals(0, far.memory.get(ValueLayout.JAVA_BYTE, 0));
            assertEquals(IBV_WC_SUCCESS, near.statusOf(IBV_WR_RDMA_READ, 1, far));
            assertEquals(ordering == 0 ? 2 : 1, far.memory.get(ValueLayout.JAVA_BYTE, 0));
        }
    }

    @Test
    void aSendWithNoReceivePromisedIsAMistakeAndStallsForTheReceiversTimer() throws Exception {
        near = new End(Profile.INFINIBAND, ALL_ACCESS);
        far = new End(Profile.INFINIBAND, ALL_ACCESS);
        Route there = new Route(1, far.host.adapter().lid, 0, null);
        near.queuePair.modify(new ReadyToReceive(there, 1024, far.queuePair.number(), 0, 4, 12));
        near.queuePair.modify(new ReadyToSend(0, 4, 14, 6, 7));
        far.connect(near, near.host.adapter().lid, 1024, 4);
        Clock clock = new Clock(fabric, 1);
        clock.enter(far.host, () -> 0);
        assertEquals(0, near.post(IBV_WR_SEND, 0, 8, far));
        while (far.host.adapter().receiverNotReady == 0) {
            assertEquals(0, far.completions.poll());
        }
        assertEquals(0, far.queuePair.postReceive(1, far.memory.address(), 8, far.region.localKey()));
        while (far.completions.poll() == 0) {
            Thread.onSpinWait();
        }
        assertEquals(641, clock.leave(far.host) / 1000, "microseconds, with one on the wire");
        assertEquals(640_000, far.host.adapter().stalledNanos);
        expect("a send was posted with no receive promised to it");
    }

    @ParameterizedTest
    @CsvSource({"1, 8, 2100", "3, 8, 2300", "1, 1000000, 82000", "3, 1000000, 242000"})
    void writesTakeTheirTurnsOnTheWireAndAreThenAcknowledged(int writes, int bytes, long nanos) throws Exception {
        connect();
        Clock clock = new Clock(fabric, 1);
        clock.enter(far.host, () -> 0);
        for (int i = 1; i <= writes; i++) {
            assertEquals(0, near.post(IBV_WR_RDMA_WRITE, i == writes ? IBV_SEND_SIGNALED : 0, bytes, far));
        }
        while (near.completions.poll() == 0) {
            assertEquals(0, far.completions.poll());
        }
        assertEquals(nanos + 2 * Clock.CALL_NANOS, clock.leave(far.host));
    }

    @Test
    void aCardsQueuePairsAreSharedByItsProcesses() throws Exception {
        connect();
        far.host.adapter().chip = near.host.adapter().chip;
        near.host.adapter().chip.maxQueuePairs = 1;
        assertEquals(
                Errno.ENOMEM,
                assertThrows(VerbsException.class, () -> far.domain.createQueuePair(far.completions, null, 1, 1, 0))
                        .errno());
    }

    @Test
    void anActivePortMayLeadNowhereAndAFailedRequestMayHaveArrived() throws Exception {
        connect();
        near.host.faults.failNext(Faults.CUT_AFTER);
        near.memory.fill((byte) 7);
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
        assertEquals(7, far.memory.get(ValueLayout.JAVA_BYTE, 7));
        connect();
        far.host.adapter().cutCable();
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
    }

    @Test
    void aPortsOwnLidDoesNotCrossARouter() throws Exception {
        near = new End(Profile.INFINIBAND, ALL_ACCESS);
        far = new End(Profile.INFINIBAND, ALL_ACCESS);
        Gid beyond = new Gid(0xfec0_0000_4d00_0001L, 77, false);
        far.host.adapter().gids.set(0, beyond);
        near.connect(far, new Route(1, far.host.adapter().lid, 0, new GlobalRoute(beyond, 0, 255, 0)), 14);
        far.connect(near, near.host.adapter().lid, 1024, 4);
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
    }

    @Test
    void aCallerThatGivesUpAtTheFirstLostLookUpHasNoConnection() throws Exception {
        near = new End(Profile.ROCE, ALL_ACCESS);
        far = new End(Profile.ROCE, ALL_ACCESS);
        near.host.adapter().lookUpsToLose = 1;
        Route route = near.routeTo(far, 0, 255, 0);
        assertEquals(
                Errno.ETIMEDOUT,
                assertThrows(VerbsException.class, () -> near.connect(far, route, 14))
                        .errno());
        near.connect(far, route, 14);
    }

    @Test
    void aQueuePairThatIsDestroyedUndrainedLosesItsSharedBuffers() throws Exception {
        near = new End(Profile.INFINIBAND, ALL_ACCESS);
        far = new End(Profile.INFINIBAND, ALL_ACCESS);
        SharedReceiveQueue shared = far.domain.createSharedReceiveQueue(1);
        assertEquals(0, shared.postReceive(1, far.memory.address(), 8, far.region.localKey()));
        QueuePair sharing = far.domain.createQueuePair(far.completions, shared, 1, 0, 0);
        sharing.modify(new Initialize(1, 2, ALL_ACCESS));
        Route back = new Route(1, near.host.adapter().lid, 0, null);
        sharing.modify(new ReadyToReceive(back, 1024, near.queuePair.number(), 0, 4, 12));
        Route there = new Route(1, far.host.adapter().lid, 0, null);
        near.queuePair.modify(new ReadyToReceive(there, 1024, sharing.number(), 0, 4, 12));
        near.queuePair.modify(new ReadyToSend(0, 4, 14, 6, 0));
        assertEquals(IBV_WC_SUCCESS, near.statusOf(IBV_WR_SEND, 8, far));
        sharing.close();
        assertEquals(0, far.completions.poll());
        assertEquals(1, far.host.sharedBuffersLost);
    }

    @Test
    void slotsAreFreedOnlyByPollingASignalledCompletion() throws Exception {
        connect();
        for (int i = 1; i <= DEPTH; i++) {
            assertEquals(0, near.post(IBV_WR_RDMA_WRITE, i == DEPTH ? IBV_SEND_SIGNALED : 0, 8, far));
        }
        assertNotEquals(0, near.post(IBV_WR_RDMA_WRITE, 0, 8, far));
        assertEquals(1, near.completions.poll());
        assertEquals(0, near.post(IBV_WR_RDMA_WRITE, 0, 8, far));
        expect("send queue full");
    }

    @Test
    void aCompletionQueueDiesOfOverrun() throws Exception {
        connect();
        for (int i = 0; i < DEPTH; i++) {
            near.post(IBV_WR_RDMA_WRITE, IBV_SEND_SIGNALED, 8, far);
        }
        assertEquals(-1, near.completions.poll());
        expect("completion queue overrun");
    }

    @Test
    void sizesHaveLimits() throws Exception {
        connect();
        assertNotEquals(0, near.post(IBV_WR_SEND, IBV_SEND_INLINE, near.queuePair.inlineBytes() + 1, far));
        assertEquals(IBV_WC_LOC_LEN_ERR, near.statusOf(IBV_WR_RDMA_WRITE, (1 << 20) + 1, far));
        expect("over the inline limit", "over max_msg_sz");
    }

    @Test
    void memoryMustStayRegisteredUntilItIsRead() throws Exception {
        connect();
        fabric.pause(true);
        near.post(IBV_WR_RDMA_WRITE, 0, 8, far);
        near.region.close();
        fabric.pause(false);
        expect("local memory not registered for this");
    }

    @Test
    void accessFlagsCount() throws Exception {
        connect(IBV_ACCESS_REMOTE_READ, 4096, 4);
        assertEquals(IBV_WC_SUCCESS, near.statusOf(IBV_WR_RDMA_READ, 8, far));
        assertEquals(IBV_WC_REM_ACCESS_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
        assertThrows(VerbsException.class, () -> far.domain.register(far.memory.address(), 8, IBV_ACCESS_REMOTE_WRITE));
        expect("remote memory not registered for this", "remote write without local write");
    }

    @Test
    void theEndsMustAgree() throws Exception {
        connect(ALL_ACCESS, 2048, 4);
        near.statusOf(IBV_WR_RDMA_WRITE, 3000, far);
        connect(ALL_ACCESS, 4096, 2);
        near.statusOf(IBV_WR_RDMA_READ, 8, far);
        expect("the ends disagree on the MTU", "over the peer's read depth");
    }

    @Test
    void aSendWithNoReceiveFailsUnlessRetriesAreEndless() throws Exception {
        connect();
        assertEquals(IBV_WC_RNR_RETRY_EXC_ERR, near.statusOf(IBV_WR_SEND, 8, far));
        expect("receiver not ready");
    }

    @Test
    void statesComeInOrderAndRoceNeedsAGlobalRoute() throws Exception {
        End end = new End(Profile.ROCE, ALL_ACCESS);
        assertNotEquals(0, end.post(IBV_WR_SEND, 0, 8, end));
        assertThrows(VerbsException.class, () -> end.queuePair.modify(new ReadyToSend(0, 1, 14, 6, 7)));
        assertThrows(VerbsException.class, () -> end.connect(end, 0, 1024, 1));
        expect("not ready to send", "states out of order", "RoCE without a global route");
    }

    @Test
    void infinibandNeedsThePeersLid() throws Exception {
        near = new End(Profile.INFINIBAND, ALL_ACCESS);
        far = new End(Profile.INFINIBAND, ALL_ACCESS);
        near.connect(far, 0, 4096, 4);
        far.connect(near, near.host.adapter().lid, 4096, 4);
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
    }

    @Test
    void theSamePagesCountAgainAndThingsCloseInOrder() throws Exception {
        End end = new End(Profile.ROCE, ALL_ACCESS);
        end.host.lockedMemoryLimit = end.host.pinnedBytes();
        assertThrows(VerbsException.class, () -> end.domain.register(end.memory.address(), 1, 0));
        end.completions.close();
        expect("StrictCompletionQueue closed twice, or before what was made from it");
    }

    private int statusOverRoce(int fromEnd, int hopLimit, int trafficClass) throws VerbsException {
        near = new End(Profile.ROCE, ALL_ACCESS);
        far = new End(Profile.ROCE, ALL_ACCESS);
        near.connect(far, near.routeTo(far, fromEnd, hopLimit, trafficClass), 14);
        far.connect(near, far.routeTo(near, 0, hopLimit, trafficClass), 14);
        return near.statusOf(IBV_WR_RDMA_WRITE, 8, far);
    }

    @Test
    void roceNeedsTheRightGidAndEnoughHops() throws Exception {
        assertEquals(IBV_WC_SUCCESS, statusOverRoce(0, 255, 0));
        assertEquals(IBV_WC_RETRY_EXC_ERR, statusOverRoce(1, 255, 0), "version 1 passes no router");
        assertEquals(IBV_WC_RETRY_EXC_ERR, statusOverRoce(0, 1, 0));
        assertThrows(VerbsException.class, () -> statusOverRoce(2, 255, 0));
        expect("no GID at that index");
        Route linkLocal = near.routeTo(far, near.host.adapter().gids.size() - 2, 255, 0);
        String refusal = assertThrows(VerbsException.class, () -> near.connect(far, linkLocal, 14))
                .getMessage();
        assertEquals("ibv_modify_qp failed: Connection timed out (errno 110)", refusal);
    }

    @Test
    void onlyTheSitesClassAndLevelAreLossless() throws Exception {
        fabric.keepLosslessOnly(106, 0);
        assertEquals(IBV_WC_SUCCESS, statusOverRoce(0, 255, 106));
        assertEquals(IBV_WC_RETRY_EXC_ERR, statusOverRoce(0, 255, 0));
        assertThrows(VerbsException.class, () -> statusOverRoce(0, 255, 256));
        fabric.keepLosslessOnly(0, 5);
        connect();
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
        expect("outside the lossless class", "a traffic class has 8 bits", "outside the lossless class");
    }

    @ParameterizedTest
    @CsvSource({"0x8001, 0x0001, true", "0x0001, 0x0001, false", "0x8001, 0x8002, false"})
    void aPartitionNeedsOneFullMember(int ours, int theirs, boolean reaches) throws Exception {
        connect();
        near.host.adapter().pkeys = List.of(0, 0, ours);
        far.host.adapter().pkeys = List.of(0, 0, theirs);
        assertEquals(reaches ? IBV_WC_SUCCESS : IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
    }

    @Test
    void anotherSubnetNeedsAGlobalRoute() throws Exception {
        connect();
        far.host.adapter().gids.set(0, new Gid(0xfec0L << 48, 77, false));
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
    }

    @Test
    void aLostPeerEndsARequestOnlyIfThereIsATimeout() throws Exception {
        connect();
        far.queuePair.close();
        assertEquals(IBV_WC_RETRY_EXC_ERR, near.statusOf(IBV_WR_RDMA_WRITE, 8, far));
        End patient = new End(Profile.INFINIBAND, ALL_ACCESS);
        patient.connect(far, new Route(1, far.host.adapter().lid, 0, null), 0);
        patient.post(IBV_WR_RDMA_WRITE, IBV_SEND_SIGNALED, 8, far);
        assertEquals(0, patient.completions.poll());
        expect("the timeout's code 0 waits for a lost peer for ever");
    }

    @Test
    void attributesKeepToTheCardAndToTheirCodes() throws Exception {
        QueuePair queuePair = new End(Profile.INFINIBAND, ALL_ACCESS).queuePair;
        Route route = new Route(1, 1, 0, null);
        assertThrows(VerbsException.class, () -> queuePair.modify(new ReadyToReceive(route, 8192, 1, 0, 4, 12)));
        assertThrows(VerbsException.class, () -> queuePair.modify(new ReadyToReceive(route, 1024, 1, 0, 128, 12)));
        queuePair.modify(new ReadyToReceive(route, 1024, 1, 0, 4, 0));
        assertThrows(VerbsException.class, () -> queuePair.modify(new ReadyToSend(0, 128, 14, 6, 7)));
        assertThrows(VerbsException.class, () -> queuePair.modify(new ReadyToSend(0, 4, 14, 8, 7)));
        expect(
                "over the active MTU",
                "over max_qp_rd_atom",
                "the RNR timer's code 0 means 655 ms",
                "over max_qp_init_rd_atom",
                "a retry count has 3 bits");
    }

    @Test
    void aSmallCardRefusesWhatItLacks() throws Exception {
        Device device = fabric.addHost(Profile.SMALL).open("mlx5_0");
        ProtectionDomain domain = device.allocateDomain();
        CompletionQueue completions = device.createCompletionQueue(8);
        assertThrows(VerbsException.class, () -> domain.createQueuePair(completions, null, 4, 4, 1));
        assertThrows(VerbsException.class, () -> domain.createQueuePair(completions, null, 128, 4, 0));
        assertThrows(VerbsException.class, () -> domain.createSharedReceiveQueue(4));
        assertThrows(VerbsException.class, () -> device.createCompletionQueue(4096));
        expect("over max_qp_wr", "over max_srq_wr", "over max_cqe");
    }

    @Test
    void aQueuePairOnASharedQueueHasNoReceivesOfItsOwn() throws Exception {
        End end = new End(Profile.ROCE, ALL_ACCESS);
        SharedReceiveQueue shared = end.domain.createSharedReceiveQueue(1);
        assertThrows(VerbsException.class, () -> end.domain.createQueuePair(end.completions, shared, 4, 4, 0));
        assertNotEquals(
                0, end.domain.createQueuePair(end.completions, shared, 4, 0, 0).postReceive(1, 0, 0, 0));
        assertEquals(0, shared.postReceive(1, 0, 0, 0));
        assertNotEquals(0, shared.postReceive(2, 0, 0, 0));
        expect(
                "own receives beside a shared queue",
                "receive posted to a queue pair that takes none",
                "receive queue full");
    }

    @Test
    void queuesCountAgainstTheLimitAndZeroForbidsAll() throws Exception {
        End end = new End(Profile.ROCE, ALL_ACCESS);
        for (long limit : new long[] {end.host.pinnedBytes(), 0}) {
            end.host.lockedMemoryLimit = limit;
            VerbsException e = assertThrows(
                    VerbsException.class, () -> end.domain.createQueuePair(end.completions, null, 4, 4, 0));
            assertTrue(e.getMessage().endsWith(limit == 0 ? "(errno 1)" : "(errno 12)"), e.getMessage());
        }
        assertThrows(VerbsException.class, () -> end.domain.register(end.memory.address(), 0, 0));
        expect("empty registration");
    }

    @Test
    void aRegistrationDoesNotFollowItsAddressIntoAnotherLife() throws Exception {
        connect();
        far.host.unmap(far.memory.address(), far.memory.byteSize());
        near.statusOf(IBV_WR_RDMA_WRITE, 8, far);
        expect("the registration has the pages of memory that was freed");
    }

    @Test
    void aWritesLastByteSaysNothingOfItsFirst() throws Exception {
        connect();
        near.memory.fill((byte) 1);
        fabric.tearWrites(true);
        near.post(IBV_WR_RDMA_WRITE, 0, 100, far);
        assertEquals(1, far.memory.get(JAVA_BYTE, 99));
        assertEquals(0, far.memory.get(JAVA_BYTE, 0));
        fabric.tearWrites(false);
        assertEquals(1, far.memory.get(JAVA_BYTE, 0));
    }

    @Test
    void memoryThatIsReusedBeforeItsCompletionSendsTheWrongBytes() throws Exception {
        connect();
        fabric.lagging(1);
        near.post(IBV_WR_RDMA_WRITE, 0, 8, far);
        near.post(IBV_WR_RDMA_WRITE, IBV_SEND_SIGNALED, 8, far);
        near.memory.set(JAVA_BYTE, 0, (byte) 9);
        while (near.completions.poll() == 0) {
            Thread.onSpinWait();
        }
        assertEquals(9, far.memory.get(JAVA_BYTE, 0));
    }

    @Test
    void atomicsAreRefused() throws Exception {
        int fetchAndAdd = 6;
        connect();
        assertNotEquals(0, near.post(fetchAndAdd, IBV_SEND_SIGNALED, 8, far));
        expect("an operation that not every card has");
    }

    @Test
    void aTargetThatIgnoresEventsNeverLearnsThatItHasStopped() throws Exception {
        connect(IBV_ACCESS_REMOTE_READ, 4096, 4);
        near.statusOf(IBV_WR_RDMA_WRITE, 8, far);
        assertEquals(0, far.completions.poll());
        assertEquals(
                IBV_EVENT_QP_ACCESS_ERR,
                far.host.opened(Device.class).getFirst().pollEvent().type());
    }
}
