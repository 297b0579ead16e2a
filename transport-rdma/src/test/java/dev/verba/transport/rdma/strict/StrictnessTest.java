package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;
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
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToReceive;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToSend;
import dev.verba.transport.rdma.verbs.QueuePairChange.Route;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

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
        assertNotEquals(0, near.post(IBV_WR_SEND, IBV_SEND_INLINE, 65, far));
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
}
