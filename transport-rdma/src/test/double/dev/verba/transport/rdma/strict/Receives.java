package dev.verba.transport.rdma.strict;

import dev.verba.engine.os.Errno;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import java.util.ArrayDeque;
import java.util.Queue;

/** A receive queue, shared or not. A slot is free again when its completion has been polled. */
final class Receives implements SharedReceiveQueue {
    record Buffer(long id, long address, int bytes, int localKey) {}

    final Queue<Buffer> posted = new ArrayDeque<>();
    int usedSlots;
    int users;
    private final StrictDomain domain;
    private final int depth;
    private final boolean shared;

    Receives(StrictDomain domain, int depth, boolean shared) {
        this.shared = shared;
        this.domain = domain;
        this.depth = depth;
    }

    static long queueBytes(int depth) {
        return Host.queueBytes(depth, 32);
    }

    @Override
    public int postReceive(long id, long address, int bytes, int localKey) {
        return postReceives(new long[] {id}, new long[] {address}, bytes, new int[] {localKey});
    }

    @Override
    public int postReceives(long[] ids, long[] addresses, int bytes, int[] localKeys) {
        Host host = domain.adapter.host;
        synchronized (host.fabric) {
            host.fabric.charge(host);
            if (host.faults.strike(shared ? "ibv_post_srq_recv" : "ibv_post_recv")) {
                return Faults.EIO;
            }
            int taken = Math.min(ids.length, depth - usedSlots);
            for (int i = 0; i < taken; i++) {
                posted.add(new Buffer(ids[i], addresses[i], bytes, localKeys[i]));
            }
            usedSlots += taken;
            host.fabric.run();
            if (taken < ids.length) {
                host.fabric.note("receive queue full");
                return Errno.ENOMEM;
            }
            return 0;
        }
    }

    @Override
    public void close() {
        Host host = domain.adapter.host;
        synchronized (host.fabric) {
            host.closing(this, users > 0);
            host.pinnedBytes -= queueBytes(depth);
            domain.children--;
        }
    }
}
