package dev.verba.disni;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvWC;
import dev.verba.transport.rdma.verbs.CompletionChannel;
import dev.verba.transport.rdma.verbs.ManagedCompletionQueue;
import dev.verba.transport.rdma.verbs.ManagedDevice;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A completion queue. */
final class DisniCompletionQueue extends IbvCQ {
    final Context device;
    final ManagedCompletionQueue queue;
    final ReferenceCount lifetime;

    private DisniCompletionQueue(
            Context device,
            @Nullable NotificationChannel channel,
            ManagedCompletionQueue queue,
            List<ReferenceCount> parents)
            throws IOException {
        super(device, channel, queue.handle());
        this.device = device;
        this.queue = queue;
        lifetime = new ReferenceCount("completion queue", this::release, parents);
        cqe = queue.capacity();
    }

    /** Programs count vectors up without looking at the device, so the number wraps. */
    static DisniCompletionQueue create(Context context, @Nullable NotificationChannel channel, int entries, int vector)
            throws IOException {
        ManagedDevice device = context.device();
        if (channel != null) {
            channel.checkOpen();
            channel.device.checkIs(device, "completion channel");
        }
        List<ReferenceCount> parents = channel == null ? List.of() : List.of(channel.lifetime);
        CompletionChannel events = channel == null ? null : channel.channel;
        int wrapped = Math.floorMod(vector, Math.max(1, device.completionVectors()));
        String action = "create a completion queue of " + entries + " entries";
        try {
            int most = device.limits().completions();
            if (entries < 1 || entries > most) {
                throw new IOException("Cannot " + action + ": " + device.name() + " allows 1 to " + most + ".");
            }
            ManagedCompletionQueue queue =
                    ReferenceCount.makeChild(parents, () -> device.createCompletionQueue(entries, events, wrapped));
            return new DisniCompletionQueue(context, channel, queue, parents);
        } catch (VerbsException e) {
            throw Failures.cannotPin(action, e);
        }
    }

    /** {@return how many completions it has put at the start of the array} */
    int drain(IbvWC[] completions, int limit) throws IOException {
        synchronized (queue) {
            checkOpen();
            int count = 0;
            int batch;
            do {
                batch = queue.poll(limit - count);
                if (batch < 0 && count == 0) {
                    throw new IOException("Cannot poll the completion queue: ibv_poll_cq returned " + batch + ".");
                }
                for (int index = 0; index < batch; index++, count++) {
                    if (completions[count] == null) {
                        completions[count] = new IbvWC();
                    }
                    copy(index, completions[count]);
                }
            } while (batch == ManagedCompletionQueue.BATCH && count < limit);
            return count;
        }
    }

    /** A failed completion is copied whole too, since an active group finds its endpoint by the queue pair's number. */
    private void copy(int index, IbvWC to) {
        to.setWr_id(queue.id(index));
        to.setStatus(queue.status(index));
        to.setOpcode(queue.opcode(index));
        to.setVendor_err(queue.vendorError(index));
        to.setByte_len(queue.bytes(index));
        to.setImm_data(queue.immediate(index));
        to.setQp_num(queue.queuePairNumber(index));
        to.setSrc_qp(queue.sourceQueuePair(index));
        to.setWc_flags(queue.flags(index));
        to.setPkey_index(queue.pkeyIndex(index));
        to.setSlid(queue.sourceLid(index));
        to.setSl(queue.serviceLevel(index));
        to.setDlid_path_bits(queue.pathBits(index));
    }

    void arm(boolean solicitedOnly) throws IOException {
        synchronized (queue) {
            checkOpen();
            int errno = queue.requestNotification(solicitedOnly);
            if (errno != 0) {
                throw new IOException("Cannot request a notification: " + device.manager.meaningOf(errno) + ".");
            }
        }
    }

    void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }

    void destroy() throws IOException {
        close();
        lifetime.destroy();
    }

    private void release() {
        synchronized (queue) {
            queue.close();
        }
    }
}
