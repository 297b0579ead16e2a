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
        Fabric fabric = domain.adapter.host.fabric;
        synchronized (fabric) {
            if (domain.adapter.host.faults.strike(shared ? "ibv_post_srq_recv" : "ibv_post_recv")) {
                return Faults.EIO;
            }
            if (usedSlots == depth) {
                fabric.note("receive queue full");
                return Errno.ENOMEM;
            }
            usedSlots++;
            posted.add(new Buffer(id, address, bytes, localKey));
            fabric.run();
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
