package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.Checks.same;
import static dev.verba.hwtests.disni.RawEnd.expect;

import com.ibm.disni.util.MemoryUtils;
import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;

/** The conversation over raw verbs, sleeping on completion channels. */
final class RawLevel {
    private static final long GREETING = 0x1122334455667788L;

    private RawLevel() {}

    static void serve(InetSocketAddress address) throws Exception {
        RdmaCmId listener = RawEnd.listen(address);
        same(address, listener.getSource());
        RdmaCmEvent request = expect(listener, EventType.RDMA_CM_EVENT_CONNECT_REQUEST);
        same(GREETING, firstWordOfPrivateData(request.getConn()));
        RawEnd end = RawEnd.on(request.getConnIdPriv());
        Conversation conversation = new Conversation(end.pair(), end.domain(), true, end::nextCompletion);
        end.id().accept(new RdmaConnParam());
        expect(end.id(), EventType.RDMA_CM_EVENT_ESTABLISHED);
        conversation.serve();
        expect(end.id(), EventType.RDMA_CM_EVENT_DISCONNECTED);
        conversation.deregister();
        end.destroy();
        listener.destroyId();
        listener.getCmChannel().destroyEventChannel();
    }

    /** {@return false if nothing listens yet} */
    static boolean visit(InetSocketAddress server) throws Exception {
        RawEnd end = RawEnd.towards(server);
        Conversation conversation = new Conversation(end.pair(), end.domain(), false, end::nextCompletion);
        RdmaCmEvent answer;
        try (Arena arena = Arena.ofConfined()) {
            RdmaConnParam terms = new RdmaConnParam();
            terms.setPrivate_data(
                    MemoryUtils.getAddress(arena.allocate(8).asByteBuffer().putLong(GREETING)));
            terms.setPrivate_data_len((byte) 8);
            end.id().connect(terms);
            answer = end.id().getCmChannel().getCmEvent(-1);
        }
        boolean listening = answer.getEvent() != EventType.RDMA_CM_EVENT_REJECTED.ordinal();
        if (listening) {
            same(EventType.RDMA_CM_EVENT_ESTABLISHED.ordinal(), answer.getEvent());
            same(server, end.id().getDestination());
            conversation.visit();
            conversation.readBeyondTheWindow();
            same(0, end.id().disconnect());
            expect(end.id(), EventType.RDMA_CM_EVENT_DISCONNECTED);
        }
        conversation.deregister();
        end.destroy();
        end.id().getCmChannel().destroyEventChannel();
        return listening;
    }

    @SuppressWarnings("restricted")
    private static long firstWordOfPrivateData(RdmaConnParam terms) {
        return MemorySegment.ofAddress(terms.getPrivate_data())
                .reinterpret(Byte.toUnsignedInt(terms.getPrivate_data_len()))
                .asByteBuffer()
                .getLong();
    }
}
