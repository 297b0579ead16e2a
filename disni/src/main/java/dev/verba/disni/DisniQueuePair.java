package dev.verba.disni;

import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPCap;
import com.ibm.disni.verbs.IbvQPInitAttr;
import dev.verba.transport.rdma.verbs.ConnectionId;
import dev.verba.transport.rdma.verbs.ManagedDevice;
import dev.verba.transport.rdma.verbs.ManagedQueuePair;
import dev.verba.transport.rdma.verbs.ManagedQueuePair.Limits;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.List;

/** A reliable queue pair. It is made and destroyed under the lock of its id. */
final class DisniQueuePair extends IbvQP {
    /** DiSNI gives this many scatter entries whatever is asked for, and programs rely on it. */
    private static final int FEWEST_ENTRIES = 4;

    final Domain domain;
    final WorkQueue sends;
    final WorkQueue receives;

    private final ManagedQueuePair pair;
    private final ReferenceCount lifetime;

    private DisniQueuePair(ManagedQueuePair pair, Domain domain, IbvQPInitAttr attributes, List<ReferenceCount> parents)
            throws IOException {
        super(pair.number());
        this.pair = pair;
        this.domain = domain;
        lifetime = new ReferenceCount("queue pair", this::release, parents);
        Limits limits = pair.limits();
        sends = new WorkQueue(this, "send", pair.sends(), limits.sends(), limits.sendEntries());
        receives = new WorkQueue(this, "receive", pair.receives(), limits.receives(), limits.receiveEntries());
        context = domain.device;
        pd = domain;
        send_cq = attributes.getSend_cq();
        recv_cq = attributes.getRecv_cq();
        handle = pair.handle();
        qp_type = IBV_QPT_RC;
        state = IBV_QPS_INIT;
    }

    static DisniQueuePair create(ConnectionId id, Domain domain, IbvQPInitAttr attributes) throws IOException {
        ManagedDevice device = id.device();
        if (device == null) {
            throw new IOException("The connection id has no device yet. Resolve its address first.");
        }
        if (attributes.getQp_type() != IBV_QPT_RC) {
            throw new IOException("The queue pair's type is " + attributes.getQp_type()
                    + ", but only IbvQP.IBV_QPT_RC is supported.");
        }
        domain.checkOpen();
        domain.device.checkIs(device, "protection domain");
        DisniCompletionQueue sent = completions(attributes.getSend_cq(), "send completion queue", device);
        DisniCompletionQueue received = completions(attributes.getRecv_cq(), "receive completion queue", device);
        List<ReferenceCount> parents = List.of(domain.lifetime, sent.lifetime, received.lifetime);
        IbvQPCap cap = attributes.cap();
        String action = "create a queue pair for " + cap.getMax_send_wr() + " sends, " + cap.getMax_recv_wr()
                + " receives and " + cap.getMax_inline_data() + " inline bytes";
        try {
            ManagedDevice.Limits most = device.limits();
            if (Math.max(cap.getMax_send_wr(), cap.getMax_recv_wr()) > most.requests()) {
                throw new IOException("Cannot " + action + ": a queue of " + device.name() + " holds at most "
                        + most.requests() + " requests.");
            }
            Limits wanted = new Limits(
                    cap.getMax_send_wr(),
                    cap.getMax_recv_wr(),
                    Math.min(Math.max(cap.getMax_send_sge(), FEWEST_ENTRIES), most.entries()),
                    Math.min(Math.max(cap.getMax_recv_sge(), FEWEST_ENTRIES), most.entries()),
                    cap.getMax_inline_data());
            boolean signalAll = attributes.getSq_sig_all() != 0;
            ManagedQueuePair pair = ReferenceCount.makeChild(
                    parents, () -> id.createQueuePair(domain.domain, sent.queue, received.queue, wanted, signalAll));
            return new DisniQueuePair(pair, domain, attributes, parents);
        } catch (VerbsException e) {
            throw Failures.cannotPin(action, e);
        }
    }

    private static DisniCompletionQueue completions(Object given, String kind, ManagedDevice device)
            throws IOException {
        DisniCompletionQueue queue = Failures.ours(DisniCompletionQueue.class, given, kind);
        queue.checkOpen();
        queue.device.checkIs(device, kind);
        return queue;
    }

    int inlineBytes() {
        return pair.limits().inlineBytes();
    }

    /** It asks the device. A queue pair that is closed, or whose device does not answer, is in the error state. */
    @Override
    public int getState() {
        synchronized (sends) {
            try {
                state = isOpen ? pair.state() : IBV_QPS_ERR;
            } catch (VerbsException e) {
                state = IBV_QPS_ERR;
            }
            return state;
        }
    }

    void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }

    boolean isDestroyed() {
        return lifetime.isDestroyed();
    }

    void destroy() throws IOException {
        close();
        lifetime.destroy();
    }

    private void release() {
        synchronized (sends) {
            synchronized (receives) {
                pair.close();
            }
        }
    }
}
