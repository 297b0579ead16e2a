package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.Checks.same;

import com.ibm.disni.verbs.IbvCQ;
import com.ibm.disni.verbs.IbvCompChannel;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaEventChannel;
import java.io.IOException;
import java.net.InetSocketAddress;

/** One end of a connection that is made with raw verbs. */
record RawEnd(RdmaCmId id, IbvPd domain, IbvCompChannel channel, IbvCQ queue, IbvQP pair) {
    static final int DEPTH = 100;
    static final int TIMEOUT_MILLIS = 60_000;

    static RdmaCmId newId() throws IOException {
        return RdmaEventChannel.createEventChannel().createId(RdmaCm.RDMA_PS_TCP);
    }

    static RdmaCmId listen(InetSocketAddress address) throws IOException {
        RdmaCmId listener = newId();
        listener.bindAddr(address);
        listener.listen(10);
        return listener;
    }

    /** {@return an end that is ready to connect} */
    static RawEnd towards(InetSocketAddress server) throws IOException {
        RdmaCmId id = newId();
        id.resolveAddr(null, server, TIMEOUT_MILLIS);
        expect(id, EventType.RDMA_CM_EVENT_ADDR_RESOLVED);
        id.resolveRoute(TIMEOUT_MILLIS);
        expect(id, EventType.RDMA_CM_EVENT_ROUTE_RESOLVED);
        return on(id);
    }

    static RawEnd on(RdmaCmId id) throws IOException {
        IbvContext context = id.getVerbs();
        IbvPd domain = context.allocPd();
        IbvCompChannel channel = context.createCompChannel();
        IbvCQ queue = context.createCQ(channel, 3 * DEPTH, 0);
        IbvQPInitAttr attributes = new IbvQPInitAttr();
        attributes.cap().setMax_send_wr(DEPTH);
        attributes.cap().setMax_recv_wr(DEPTH);
        attributes.cap().setMax_send_sge(1); // Fewer than will be used, which DiSNI forgives.
        attributes.cap().setMax_recv_sge(1);
        attributes.setQp_type(IbvQP.IBV_QPT_RC);
        attributes.setSend_cq(queue);
        attributes.setRecv_cq(queue);
        return new RawEnd(id, domain, channel, queue, id.createQP(domain, attributes));
    }

    static RdmaCmEvent expect(RdmaCmId id, EventType type) throws IOException {
        RdmaCmEvent event = id.getCmChannel().getCmEvent(-1);
        event.ackEvent();
        same(type, EventType.values()[event.getEvent()]);
        same(id, type == EventType.RDMA_CM_EVENT_CONNECT_REQUEST ? event.getListenIdPriv() : event.getConnIdPriv());
        return event;
    }

    /** Sleeps on the channel until there is one. */
    IbvWC nextCompletion() throws IOException {
        IbvWC[] one = {new IbvWC()};
        while (true) {
            queue.reqNotification(false).execute().free();
            if (queue.poll(one, 1).execute().free().getPolls() == 1) {
                return one[0];
            }
            same(true, channel.getCqEvent(queue, TIMEOUT_MILLIS));
            queue.ackEvents(1);
        }
    }

    void destroy() throws Exception {
        same(0, id.destroyQP());
        same(0, queue.destroyCQ());
        same(0, channel.destroyCompChannel());
        same(0, domain.deallocPd());
        same(0, id.destroyId());
    }
}
