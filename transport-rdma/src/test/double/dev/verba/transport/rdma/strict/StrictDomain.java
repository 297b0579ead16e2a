package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;

import dev.verba.engine.os.Errno;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.HashMap;
import java.util.Map;

/** Registers memory against the locked-memory limit, and knows what each key allows. */
public final class StrictDomain implements ProtectionDomain {
    final Adapter adapter;
    int children;
    private final StrictDevice device;
    private final Host host;
    private final Fabric fabric;
    private final Map<Integer, Region> byLocalKey = new HashMap<>();
    private final Map<Integer, Region> byRemoteKey = new HashMap<>();

    StrictDomain(StrictDevice device) {
        this.device = device;
        adapter = device.adapter;
        host = adapter.host;
        fabric = host.fabric;
        device.children++;
        host.open.add(this);
    }

    /** A registration. Its two keys differ, so that mixing them up shows. */
    public final class Region implements MemoryRegion {
        public final long address;
        public final long bytes;
        public final int access;
        volatile boolean stale;
        private final int localKey = fabric.nextNumber();
        private final int remoteKey = Integer.MIN_VALUE | fabric.nextNumber();

        Region(long address, long bytes, int access) {
            this.address = address;
            this.bytes = bytes;
            this.access = access;
        }

        long pageBytes() {
            return (Math.ceilDiv(address + bytes, 4096) - address / 4096) * 4096;
        }

        @Override
        public int localKey() {
            return localKey;
        }

        @Override
        public int remoteKey() {
            return remoteKey;
        }

        @Override
        public void close() {
            synchronized (fabric) {
                host.closing(this, false);
                byLocalKey.remove(localKey);
                byRemoteKey.remove(remoteKey);
                host.pinnedBytes -= pageBytes();
                children--;
            }
        }
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) throws VerbsException {
        synchronized (fabric) {
            host.enter("ibv_reg_mr");
            fabric.require(bytes > 0, "ibv_reg_mr", "empty registration");
            fabric.require(
                    (access & IBV_ACCESS_REMOTE_WRITE) == 0 || (access & IBV_ACCESS_LOCAL_WRITE) != 0,
                    "ibv_reg_mr",
                    "remote write without local write");
            Region region = new Region(address, bytes, access);
            host.pin("ibv_reg_mr", region.pageBytes());
            byLocalKey.put(region.localKey, region);
            byRemoteKey.put(region.remoteKey, region);
            host.open.add(region);
            children++;
            return region;
        }
    }

    boolean allowsLocally(int key, long address, long bytes, int access) {
        return allows(byLocalKey.get(key), address, bytes, access);
    }

    boolean allowsRemotely(int key, long address, long bytes, int access) {
        return allows(byRemoteKey.get(key), address, bytes, access);
    }

    private boolean allows(Region region, long address, long bytes, int access) {
        if (region != null && region.stale) {
            fabric.note("the registration has the pages of memory that was freed");
        }
        return bytes == 0
                || (region != null
                        && address >= region.address
                        && address + bytes <= region.address + region.bytes
                        && (region.access & access) == access);
    }

    @Override
    public SharedReceiveQueue createSharedReceiveQueue(int depth) throws VerbsException {
        synchronized (fabric) {
            host.enter("ibv_create_srq");
            fabric.require(
                    depth > 0 && depth <= adapter.attributes.maxSharedReceives(), "ibv_create_srq", "over max_srq_wr");
            host.pin("ibv_create_srq", Receives.queueBytes(depth));
            Receives queue = new Receives(this, depth, true);
            host.open.add(queue);
            children++;
            return queue;
        }
    }

    @Override
    public QueuePair createQueuePair(
            CompletionQueue completions, SharedReceiveQueue shared, int sendDepth, int receiveDepth, int inlineBytes)
            throws VerbsException {
        synchronized (fabric) {
            host.enter("ibv_create_qp");
            if (!adapter.hasReliableConnections) {
                throw new VerbsException("ibv_create_qp", 95, "Operation not supported");
            }
            if (inlineBytes > adapter.inlineBytes) { // No mistake: trying is the only way to find out.
                throw new VerbsException("ibv_create_qp", 22, "Invalid argument");
            }
            fabric.require(
                    Math.max(sendDepth, receiveDepth) <= adapter.attributes.maxQueueDepth(),
                    "ibv_create_qp",
                    "over max_qp_wr");
            fabric.require(shared == null || receiveDepth == 0, "ibv_create_qp", "own receives beside a shared queue");
            if (adapter.chip.queuePairs >= adapter.chip.maxQueuePairs) { // No process can know what the others have.
                throw new VerbsException("ibv_create_qp", Errno.ENOMEM, "Cannot allocate memory");
            }
            return new StrictQueuePair(
                    this, (StrictCompletionQueue) completions, (Receives) shared, sendDepth, receiveDepth, inlineBytes);
        }
    }

    @Override
    public void close() {
        synchronized (fabric) {
            host.closing(this, children > 0);
            device.children--;
        }
    }
}
