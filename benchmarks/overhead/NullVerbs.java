package overhead;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_ACTIVE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_SIGNALED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_SUCCESS;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.Verbs;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One of two make-believe cards with one link between them, and every object that verbs would make on it. A send is a
 * copy into the other's next receive buffer; nothing is checked. A poll gives one completion, as in a ping-pong.
 */
final class NullVerbs implements Verbs, Device, ProtectionDomain, MemoryRegion, SharedReceiveQueue, QueuePair {
    private static final int SLOTS = 256;

    NullVerbs peer;

    // Receives are filled, polled and posted again in one order, so one ring serves for all three.
    private final long[] receiveIds = new long[SLOTS];
    private final long[] receiveAddresses = new long[SLOTS];
    private final int[] receivedBytes = new int[SLOTS];
    private final AtomicInteger filled = new AtomicInteger();
    private int posted;
    private int polled;

    private final long[] sendIds = new long[SLOTS];
    private int sendsSignalled;
    private int sendsPolled;

    @Override
    public int postReceive(long id, long address, int bytes, int localKey) {
        int slot = posted++ & (SLOTS - 1);
        receiveIds[slot] = id;
        receiveAddresses[slot] = address;
        return 0;
    }

    @Override
    public int postSend(
            long id, int opcode, int flags, long address, int bytes, int localKey, long peerAddress, int peerKey) {
        if (opcode == IBV_WR_RDMA_WRITE) {
            NativeMemory.copy(address, peerAddress, bytes);
        } else {
            int count = peer.filled.getPlain();
            NativeMemory.copy(address, peer.receiveAddresses[count & (SLOTS - 1)], bytes);
            peer.receivedBytes[count & (SLOTS - 1)] = bytes;
            peer.filled.setRelease(count + 1);
        }
        if ((flags & IBV_SEND_SIGNALED) != 0) {
            sendIds[sendsSignalled++ & (SLOTS - 1)] = id;
        }
        return 0;
    }

    @Override
    public CompletionQueue createCompletionQueue(int entries) {
        return new Completions();
    }

    private final class Completions implements CompletionQueue {
        private long id;
        private int bytes;

        @Override
        public int poll() {
            if (sendsPolled != sendsSignalled) {
                id = sendIds[sendsPolled++ & (SLOTS - 1)];
                return 1;
            }
            if (polled == filled.getAcquire()) {
                return 0;
            }
            int slot = polled++ & (SLOTS - 1);
            id = receiveIds[slot];
            bytes = receivedBytes[slot];
            return 1;
        }

        @Override
        public long id(int index) {
            return id;
        }

        @Override
        public int status(int index) {
            return IBV_WC_SUCCESS;
        }

        @Override
        public int queuePairNumber(int index) {
            return number();
        }

        @Override
        public int receivedBytes(int index) {
            return bytes;
        }

        @Override
        public String describeStatus(int index) {
            return "success";
        }

        @Override
        public void close() {}
    }

    @Override
    public List<String> deviceNames() {
        return List.of("null0");
    }

    @Override
    public Device open(String name) {
        return this;
    }

    @Override
    public long lockedMemoryLimit() {
        return UNLIMITED;
    }

    @Override
    public Attributes attributes() {
        return new Attributes(true, 1, 1 << 15, 1 << 20, SLOTS, 0, 0);
    }

    @Override
    public Port port(int port) {
        return new Port(IBV_PORT_ACTIVE, false, 1, false, 4096, 1 << 30, 1, 1);
    }

    @Override
    public Gid gid(int port, int index) {
        return new Gid(0, 1, false);
    }

    @Override
    public int pkey(int port, int index) {
        return 0xffff;
    }

    @Override
    public Event pollEvent() {
        return null;
    }

    @Override
    public ProtectionDomain allocateDomain() {
        return this;
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) {
        return this;
    }

    @Override
    public SharedReceiveQueue createSharedReceiveQueue(int depth) {
        return this;
    }

    @Override
    public QueuePair createQueuePair(
            CompletionQueue completions, SharedReceiveQueue shared, int sendDepth, int receiveDepth, int inlineBytes) {
        return this;
    }

    @Override
    public int localKey() {
        return 1;
    }

    @Override
    public int remoteKey() {
        return 1;
    }

    @Override
    public int number() {
        return 1;
    }

    @Override
    public int inlineBytes() {
        return 256;
    }

    @Override
    public void modify(QueuePairChange change) {}

    @Override
    public void close() {}
}
