package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.RawEnd.expect;

import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.SVCPostSend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** A connection from this process to itself, with a small buffer at each end. */
record Loop(RdmaCmId listener, RawEnd near, RawEnd far, Memory nearMemory, Memory farMemory) {
    static Loop on(InetAddress own) throws IOException {
        RdmaCmId listener = RawEnd.listen(new InetSocketAddress(own, 0));
        RawEnd near = RawEnd.towards((InetSocketAddress) listener.getSource());
        near.id().connect(new RdmaConnParam());
        RawEnd far = RawEnd.on(
                expect(listener, EventType.RDMA_CM_EVENT_CONNECT_REQUEST).getConnIdPriv());
        far.id().accept(new RdmaConnParam());
        expect(near.id(), EventType.RDMA_CM_EVENT_ESTABLISHED);
        expect(far.id(), EventType.RDMA_CM_EVENT_ESTABLISHED);
        return new Loop(listener, near, far, Memory.register(near.domain(), 1024), Memory.register(far.domain(), 1024));
    }

    /** {@return a send of 8 bytes from the near end} */
    SVCPostSend send() throws IOException {
        return near.pair().postSend(List.of(Memory.request(1, IbvSendWR.IBV_WR_SEND, nearMemory.entry(0, 8))), null);
    }

    SVCPostRecv receive() throws IOException {
        return far.pair().postRecv(List.of(Memory.receive(2, farMemory.entry(0, 8))), null);
    }

    /** Parents go before their children, which libibverbs would refuse or crash on. */
    void destroyBackwards() throws Exception {
        for (RawEnd end : List.of(near, far)) {
            end.id().getCmChannel().destroyEventChannel();
            end.channel().destroyCompChannel();
            end.queue().destroyCQ();
            end.domain().deallocPd();
            end.id().destroyEp();
        }
        listener.destroyId();
        nearMemory.deregister();
        farMemory.deregister();
    }
}
