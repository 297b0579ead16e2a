package dev.verba.hwtests.disni;

import static dev.verba.hwtests.disni.Checks.same;
import static dev.verba.hwtests.disni.Memory.receive;
import static dev.verba.hwtests.disni.Memory.request;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvRecvWR;
import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.IbvWC;
import com.ibm.disni.verbs.IbvWC.IbvWcOpcode;
import com.ibm.disni.verbs.IbvWC.IbvWcStatus;
import com.ibm.disni.verbs.SVCPostRecv;
import com.ibm.disni.verbs.SVCPostSend;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Every kind of request, between a client and a server, with the data checked. It is the same at each level. */
final class Conversation {
    /** The client reads this much, and writes as much again. */
    static final int WINDOW_BYTES = 64 << 10;

    private static final int COUNTER = WINDOW_BYTES;
    private static final int MESSAGE_BYTES = 9000;
    private static final int INLINE_BYTES = 40;
    private static final int NOTES = 20_000;

    // The ids of requests.
    private static final int INVITATION = 1;
    private static final int MESSAGE = 2;
    private static final int WRITTEN = 3;
    private static final int INLINE = 4;
    private static final int VERDICT = 5;
    private static final int OTHER = 100;

    // Where in the pattern each kind of data starts.
    private static final int READ_DATA = 1_000_000;
    private static final int WRITE_DATA = 2_000_000;
    private static final int MESSAGE_DATA = 3_000_000;
    private static final int INLINE_DATA = 4_000_000;

    private final IbvQP pair;
    private final Callable<IbvWC> completions;
    private final Map<Long, IbvWC> early = new HashMap<>();
    private final Memory window;
    private final Memory mail;
    private long peerAddress;
    private int peerKey;

    /** It posts its receives, so it is made before the connection is. */
    Conversation(IbvQP pair, IbvPd domain, boolean server, Callable<IbvWC> completions) throws IOException {
        this.pair = pair;
        this.completions = completions;
        window = Memory.register(domain, WINDOW_BYTES + Long.BYTES);
        mail = Memory.register(domain, NOTES + 100);
        List<IbvRecvWR> receives = server
                ? List.of(
                        receive(MESSAGE, mail.entry(10_000, 1), mail.entry(0, 4999), mail.entry(12_000, 5000)),
                        receive(WRITTEN),
                        receive(INLINE, mail.entry(NOTES + 50, 50)))
                : List.of(receive(INVITATION, mail.entry(NOTES, 12)), receive(VERDICT));
        SVCPostRecv call = pair.postRecv(receives, null);
        same(receives.getLast().getWr_id(), call.getWrMod(receives.size() - 1).getWr_id());
        call.execute().free();
    }

    void serve() throws Exception {
        window.fill(0, WINDOW_BYTES, READ_DATA);
        window.buffer().putLong(COUNTER, 40);
        mail.buffer()
                .putLong(NOTES, window.region().getAddr())
                .putInt(NOTES + 8, window.region().getRkey());
        perform(request(INVITATION, IbvSendWR.IBV_WR_SEND, mail.entry(NOTES, 12)), IbvWcOpcode.IBV_WC_SEND);

        same(MESSAGE_BYTES, await(MESSAGE, IbvWcOpcode.IBV_WC_RECV).getByte_len());
        mail.verify(10_000, 1, MESSAGE_DATA);
        mail.verify(0, 4999, MESSAGE_DATA + 1);
        mail.verify(12_000, 4000, MESSAGE_DATA + 5000);

        same(0x01020304, await(WRITTEN, IbvWcOpcode.IBV_WC_RECV_RDMA_WITH_IMM).getImm_data());
        window.verify(0, WINDOW_BYTES, WRITE_DATA);

        IbvWC inline = await(INLINE, IbvWcOpcode.IBV_WC_RECV);
        same(
                List.of(INLINE_BYTES, -77, 2),
                List.of(inline.getByte_len(), inline.getImm_data(), inline.getWc_flags() & 2));
        mail.verify(NOTES + 50, INLINE_BYTES, INLINE_DATA);
        same(-5L, window.buffer().getLong(COUNTER));
        perform(request(VERDICT, IbvSendWR.IBV_WR_SEND), IbvWcOpcode.IBV_WC_SEND);
    }

    void visit() throws Exception {
        await(INVITATION, IbvWcOpcode.IBV_WC_RECV);
        peerAddress = mail.buffer().getLong(NOTES);
        peerKey = mail.buffer().getInt(NOTES + 8);

        mail.fill(8000, 3000, MESSAGE_DATA);
        mail.fill(0, 6000, MESSAGE_DATA + 3000);
        perform(
                request(MESSAGE, IbvSendWR.IBV_WR_SEND, mail.entry(8000, 3000), mail.entry(0, 6000)),
                IbvWcOpcode.IBV_WC_SEND);
        readByChangingOneRequest();
        writeWithAChain();
        same(40L, atomically(IbvSendWR.IBV_WR_ATOMIC_FETCH_AND_ADD, 2, 0, IbvWcOpcode.IBV_WC_FETCH_ADD));
        same(42L, atomically(IbvSendWR.IBV_WR_ATOMIC_CMP_AND_SWP, 42, -5, IbvWcOpcode.IBV_WC_COMP_SWAP));
        sendInline();
        same(0, await(VERDICT, IbvWcOpcode.IBV_WC_RECV).getByte_len());
    }

    /** Every value that it is prepared with is wrong, so each setter must work. */
    private void readByChangingOneRequest() throws Exception {
        IbvSendWR original = request(0, IbvSendWR.IBV_WR_RDMA_READ, mail.entry(0, 1));
        original.setSend_flags(0);
        SVCPostSend call = pair.postSend(List.of(original), null);
        original.setOpcode(IbvSendWR.IBV_WR_SEND); // The call has its own copy.
        SVCPostSend.SendWRMod read = call.getWrMod(0);
        read.setSend_flags(IbvSendWR.IBV_SEND_SIGNALED);
        read.getRdmaMod().setRkey(peerKey);
        read.getSgeMod(0).setLkey(window.region().getLkey());
        for (int offset = 0, bytes = 1; offset < WINDOW_BYTES; offset += bytes, bytes *= 16) {
            read.setWr_id(OTHER + (long) offset);
            read.getRdmaMod().setRemote_addr(peerAddress + offset);
            read.getSgeMod(0).setAddr(window.region().getAddr() + offset);
            read.getSgeMod(0).setLength(Math.min(bytes, WINDOW_BYTES - offset));
            call.execute();
            await(OTHER + offset, IbvWcOpcode.IBV_WC_RDMA_READ);
        }
        same(List.of(1, IbvSendWR.IBV_WR_RDMA_READ), List.of(read.getNum_sge(), read.getOpcode()));
        call.free();
        window.verify(0, WINDOW_BYTES, READ_DATA);
    }

    private void writeWithAChain() throws Exception {
        window.fill(0, WINDOW_BYTES, WRITE_DATA);
        IbvSendWR first = aimed(request(OTHER, IbvSendWR.IBV_WR_RDMA_WRITE, window.entry(0, 1000)), 0);
        first.setSend_flags(0);
        IbvSendWR second = aimed(
                request(WRITTEN, IbvSendWR.IBV_WR_RDMA_WRITE_WITH_IMM, window.entry(1000, WINDOW_BYTES - 1000)), 1000);
        second.setImm_data(0x01020304);
        pair.postSend(List.of(first, second), null).execute().free();
        await(WRITTEN, IbvWcOpcode.IBV_WC_RDMA_WRITE);
        same(Map.of(), early);
    }

    private long atomically(int opcode, long compareOrAdd, long swap, IbvWcOpcode done) throws Exception {
        IbvSendWR request = request(OTHER, opcode, window.entry(COUNTER, Long.BYTES));
        request.getAtomic().setRemote_addr(peerAddress + COUNTER);
        request.getAtomic().setRkey(peerKey);
        request.getAtomic().setCompare_add(compareOrAdd);
        request.getAtomic().setSwap(swap);
        perform(request, done);
        return window.buffer().getLong(COUNTER);
    }

    private void sendInline() throws Exception {
        mail.fill(0, INLINE_BYTES, INLINE_DATA);
        IbvSendWR request = request(INLINE, IbvSendWR.IBV_WR_SEND_WITH_IMM, mail.entry(0, INLINE_BYTES));
        request.getSge(0).setLkey(0); // Inline data needs no key.
        request.setSend_flags(IbvSendWR.IBV_SEND_SIGNALED | IbvSendWR.IBV_SEND_INLINE);
        request.setImm_data(-77);
        perform(request, IbvWcOpcode.IBV_WC_SEND);
    }

    /** The failure must reach this connection's own handler. It leaves the queue pair broken. */
    void readBeyondTheWindow() throws Exception {
        IbvSendWR read = aimed(request(OTHER, IbvSendWR.IBV_WR_RDMA_READ, mail.entry(0, 100)), WINDOW_BYTES);
        pair.postSend(List.of(read), null).execute().free();
        IbvWC failed = completions.call();
        same(IbvWcStatus.IBV_WC_REM_ACCESS_ERR, IbvWcStatus.valueOf(failed.getStatus()));
        same(pair.getQp_num(), failed.getQp_num());
    }

    void deregister() throws IOException {
        window.deregister();
        mail.deregister();
    }

    private IbvSendWR aimed(IbvSendWR request, int offset) {
        request.getRdma().setRemote_addr(peerAddress + offset);
        request.getRdma().setRkey(peerKey);
        return request;
    }

    private void perform(IbvSendWR request, IbvWcOpcode done) throws Exception {
        pair.postSend(List.of(request), null).execute().free();
        await(request.getWr_id(), done);
    }

    private IbvWC await(long id, IbvWcOpcode opcode) throws Exception {
        while (!early.containsKey(id)) {
            IbvWC next = completions.call();
            same(IbvWcStatus.IBV_WC_SUCCESS, IbvWcStatus.valueOf(next.getStatus()));
            same(pair.getQp_num(), next.getQp_num());
            early.put(next.getWr_id(), next);
        }
        IbvWC completion = early.remove(id);
        same(opcode.getOpcode(), completion.getOpcode());
        return completion;
    }
}
