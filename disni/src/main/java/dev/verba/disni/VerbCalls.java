package dev.verba.disni;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvCompChannel;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaVerbs;
import com.ibm.disni.verbs.SVCDeregMr;
import com.ibm.disni.verbs.SVCPollCq;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.SVCPostSend;
import com.ibm.disni.verbs.SVCRegMr;
import com.ibm.disni.verbs.SVCReqNotify;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands each verb to the object that it concerns, which must be open. */
final class VerbCalls extends RdmaVerbs {
    /** What DiSNI answers about on-demand paging where a device lacks it. */
    private static final int NOT_SUPPORTED = -1;

    /** The device may write to a registered buffer even when the program has dropped every reference to it. */
    private final Set<DisniMemoryRegion> registered = ConcurrentHashMap.newKeySet();

    @Override
    public IbvPd allocPd(IbvContext context) throws IOException {
        return Domain.create(ours(context), registered);
    }

    @Override
    public int deallocPd(IbvPd domain) throws IOException {
        ours(domain).destroy();
        return 0;
    }

    @Override
    public SVCRegMr regMr(IbvPd domain, ByteBuffer buffer, int access) throws IOException {
        return new Register(ours(domain), buffer, Register.addressOf(buffer), buffer.capacity(), access);
    }

    @Override
    public SVCRegMr regMr(IbvPd domain, long address, int bytes, int access) throws IOException {
        return new Register(ours(domain), null, address, bytes, access);
    }

    @Override
    public SVCDeregMr deregMr(IbvMr region) throws IOException {
        return new Deregister(ours(region));
    }

    @Override
    public int queryOdpSupport(IbvContext context) throws IOException {
        ours(context).device();
        return NOT_SUPPORTED;
    }

    @Override
    public int expPrefetchMr(IbvMr region, long address, int bytes) throws IOException {
        ours(region).checkOpen();
        return NOT_SUPPORTED;
    }

    @Override
    public IbvCompChannel createCompChannel(IbvContext context) throws IOException {
        return NotificationChannel.create(ours(context));
    }

    @Override
    public boolean getCqEvent(IbvCompChannel channel, @Nullable IbvCQ queue, int timeoutMillis) throws IOException {
        return ours(channel).awaitEvent(queue, timeoutMillis);
    }

    /** Each event is acknowledged as it is taken, since programs count them wrongly. */
    @Override
    public int ackCqEvents(IbvCQ queue, int events) throws IOException {
        ours(queue).checkOpen();
        return 0;
    }

    @Override
    public int destroyCompChannel(IbvCompChannel channel) throws IOException {
        ours(channel).destroy();
        return 0;
    }

    @Override
    public IbvCQ createCQ(IbvContext context, @Nullable IbvCompChannel channel, int entries, int vector)
            throws IOException {
        return DisniCompletionQueue.create(ours(context), channel == null ? null : ours(channel), entries, vector);
    }

    @Override
    public SVCPollCq pollCQ(IbvCQ queue, IbvWC[] completions, int limit) throws IOException {
        return new Poll(ours(queue), completions, limit);
    }

    @Override
    public SVCReqNotify reqNotifyCQ(IbvCQ queue, boolean solicitedOnly) throws IOException {
        return new RequestNotification(ours(queue), solicitedOnly);
    }

    @Override
    public int destroyCQ(IbvCQ queue) throws IOException {
        ours(queue).destroy();
        return 0;
    }

    /** As in DiSNI, the list for refused requests stays empty. The exception says which one it was. */
    @Override
    public SVCPostSend postSend(IbvQP queuePair, List<IbvSendWR> requests, @Nullable List<IbvSendWR> refused)
            throws IOException {
        return new PostSend(ours(queuePair).sends, requests);
    }

    @Override
    public SVCPostRecv postRecv(IbvQP queuePair, List<IbvRecvWR> requests, @Nullable List<IbvRecvWR> refused)
            throws IOException {
        return new PostReceive(ours(queuePair).receives, requests);
    }

    private static Context ours(IbvContext context) throws IOException {
        return Failures.ours(Context.class, context, "device context");
    }

    private static Domain ours(IbvPd domain) throws IOException {
        return Failures.ours(Domain.class, domain, "protection domain");
    }

    private static DisniMemoryRegion ours(IbvMr region) throws IOException {
        return Failures.ours(DisniMemoryRegion.class, region, "memory region");
    }

    private static NotificationChannel ours(IbvCompChannel channel) throws IOException {
        return Failures.ours(NotificationChannel.class, channel, "completion channel");
    }

    private static DisniCompletionQueue ours(IbvCQ queue) throws IOException {
        return Failures.ours(DisniCompletionQueue.class, queue, "completion queue");
    }

    private static DisniQueuePair ours(IbvQP queuePair) throws IOException {
        return Failures.ours(DisniQueuePair.class, queuePair, "queue pair");
    }
}
