package dev.verba.hwtests.disni;

import com.ibm.disni.util.MemoryUtils;
import com.ibm.disni.verbs.IbvMr;
import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvSge;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedList;
import java.util.List;

/** A registered buffer, and work requests on it. */
record Memory(ByteBuffer buffer, IbvMr region) {
    static final int ALL_ACCESS = IbvMr.IBV_ACCESS_LOCAL_WRITE
            | IbvMr.IBV_ACCESS_REMOTE_WRITE
            | IbvMr.IBV_ACCESS_REMOTE_READ
            | IbvMr.IBV_ACCESS_REMOTE_ATOMIC;

    static Memory register(IbvPd domain, int bytes) throws IOException {
        // A registration covers the whole buffer, whatever its position and limit.
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes).position(3).limit(5);
        IbvMr region = domain.regMr(buffer, ALL_ACCESS).execute().free().getMr();
        Checks.same(bytes, region.getLength());
        Checks.same(MemoryUtils.getAddress(buffer), region.getAddr());
        return new Memory(buffer.clear().order(ByteOrder.nativeOrder()), region);
    }

    IbvSge entry(int offset, int bytes) {
        IbvSge entry = new IbvSge();
        entry.setAddr(region.getAddr() + offset);
        entry.setLength(bytes);
        entry.setLkey(region.getLkey());
        return entry;
    }

    /** Puts here the bytes of an endless pattern from some position on. */
    void fill(int offset, int bytes, int position) {
        for (int i = 0; i < bytes; i++) {
            buffer.put(offset + i, pattern(position + i));
        }
    }

    void verify(int offset, int bytes, int position) {
        for (int i = 0; i < bytes; i++) {
            if (buffer.get(offset + i) != pattern(position + i)) {
                throw new AssertionError("byte " + i + " of " + bytes + " at " + offset + " is wrong");
            }
        }
    }

    private static byte pattern(int position) {
        return (byte) ((position * 0x9E3779B1) >>> 24);
    }

    void deregister() throws IOException {
        region.deregMr().execute().free();
    }

    static IbvSendWR request(long id, int opcode, IbvSge... entries) {
        IbvSendWR request = new IbvSendWR();
        request.setWr_id(id);
        request.setOpcode(opcode);
        request.setSend_flags(IbvSendWR.IBV_SEND_SIGNALED);
        request.setSg_list(linked(entries));
        return request;
    }

    static IbvRecvWR receive(long id, IbvSge... entries) {
        IbvRecvWR request = new IbvRecvWR();
        request.setWr_id(id);
        request.setSg_list(linked(entries));
        return request;
    }

    @SuppressWarnings({"JdkObsolete", "NonApiType"}) // DiSNI takes no other list.
    private static LinkedList<IbvSge> linked(IbvSge... entries) {
        return new LinkedList<>(List.of(entries));
    }
}
