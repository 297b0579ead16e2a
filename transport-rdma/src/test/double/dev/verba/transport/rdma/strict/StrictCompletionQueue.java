package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_EVENT_CQ_ERR;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WC_SUCCESS;

import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/** Holds exactly as many completions as it was asked to, and is dead after one more. */
final class StrictCompletionQueue implements CompletionQueue {
    private static final int ENTRY_BYTES = 64;

    record Entry(long id, boolean receive, int status, int queuePair, int bytes, Runnable whenPolled) {}

    int users;
    private final StrictDevice device;
    private final Host host;
    private final int capacity;
    private final Queue<Entry> waiting = new ArrayDeque<>();
    private final Entry[] batch = new Entry[BATCH];
    private boolean overrun;

    StrictCompletionQueue(StrictDevice device, int capacity) throws VerbsException {
        this.device = device;
        this.capacity = capacity;
        host = device.adapter.host;
        host.pin("ibv_create_cq", Host.queueBytes(capacity, ENTRY_BYTES));
        host.open.add(this);
        device.children++;
    }

    void add(Entry entry) {
        if (waiting.size() < capacity) {
            waiting.add(entry);
        } else if (!overrun) {
            overrun = true;
            host.fabric.note("completion queue overrun");
            device.adapter.raise(IBV_EVENT_CQ_ERR, 0, "CQ error");
        }
    }

    /** As on a ConnectX, a destroyed queue pair takes its completions with it, and so the buffers that they name. */
    void dropThoseOf(int queuePair, boolean sharesReceives) {
        for (Entry entry : List.copyOf(waiting)) {
            if (entry.queuePair() == queuePair && waiting.remove(entry) && entry.receive() && sharesReceives) {
                host.sharedBuffersLost++;
            }
        }
    }

    @Override
    public int poll() {
        synchronized (host.fabric) {
            host.fabric.charge(host);
            Arrays.fill(batch, null);
            if (host.faults.strike("ibv_poll_cq")) {
                return -1;
            }
            host.fabric.onPoll();
            int count = 0;
            while (!overrun && count < BATCH && !waiting.isEmpty()) {
                batch[count] = waiting.remove();
                batch[count++].whenPolled().run();
            }
            return overrun ? -1 : count;
        }
    }

    @Override
    public long id(int index) {
        return batch[index].id();
    }

    @Override
    public int status(int index) {
        return batch[index].status();
    }

    @Override
    public int queuePairNumber(int index) {
        return batch[index].queuePair();
    }

    @Override
    public int receivedBytes(int index) {
        if (status(index) != IBV_WC_SUCCESS) {
            throw new AssertionError("a failed completion has no length");
        }
        return batch[index].bytes();
    }

    @Override
    public String describeStatus(int index) {
        return "status " + status(index);
    }

    @Override
    public void close() {
        synchronized (host.fabric) {
            host.closing(this, users > 0);
            host.pinnedBytes -= Host.queueBytes(capacity, ENTRY_BYTES);
            device.children--;
        }
    }
}
