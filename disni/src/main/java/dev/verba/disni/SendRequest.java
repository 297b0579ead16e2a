package dev.verba.disni;

import com.ibm.disni.verbs.IbvSendWR;
import com.ibm.disni.verbs.SVCPostSend;
import dev.verba.transport.rdma.verbs.Ibv;
import dev.verba.transport.rdma.verbs.RequestChain;
import java.io.IOException;

/** A prepared send, write, read or atomic operation. Its setters take effect at the next execution. */
final class SendRequest extends DisniWorkRequest implements SVCPostSend.SendWRMod, SVCPostSend.RdmaMod {
    private final DisniQueuePair pair;
    private final int opcode;
    private final int immediate;
    private final long compareOrAdd;
    private final long swap;
    private int flags;
    private long peerAddress;
    private int peerKey;
    private int reserved;

    SendRequest(SVCPostSend call, DisniQueuePair pair, IbvSendWR given) throws IOException {
        super(call, given.getWr_id(), given.getSg_list(), given.getNum_sge());
        this.pair = pair;
        opcode = given.getOpcode();
        if (opcode < 0 || opcode > Ibv.IBV_WR_ATOMIC_FETCH_AND_ADD) {
            throw new IOException("A request's opcode is " + opcode + ", which is none of IbvSendWR's.");
        }
        flags = given.getSend_flags();
        immediate = given.getImm_data();
        compareOrAdd = given.getAtomic().getCompare_add();
        swap = given.getAtomic().getSwap();
        // DiSNI passes on only the RDMA part, so that is where a program may have put an atomic operation's target.
        boolean atomicTarget = isAtomic() && given.getAtomic().getRemote_addr() != 0;
        peerAddress = atomicTarget
                ? given.getAtomic().getRemote_addr()
                : given.getRdma().getRemote_addr();
        peerKey = atomicTarget ? given.getAtomic().getRkey() : given.getRdma().getRkey();
        reserved = given.getRdma().getReserved();
    }

    private boolean isAtomic() {
        return opcode >= Ibv.IBV_WR_ATOMIC_CMP_AND_SWP;
    }

    @Override
    void appendTo(RequestChain chain) throws IOException {
        super.appendTo(chain);
        int flagsNow = opcode >= Ibv.IBV_WR_RDMA_READ ? flags & ~Ibv.IBV_SEND_INLINE : flags; // Those send no data.
        if ((flagsNow & Ibv.IBV_SEND_INLINE) != 0) {
            checkInline();
        }
        if (isAtomic()) {
            chain.setAtomic(opcode, flagsNow, peerAddress, peerKey, compareOrAdd, swap);
        } else {
            chain.setTransfer(opcode, flagsNow, immediate, peerAddress, peerKey);
        }
    }

    private void checkInline() throws IOException {
        long bytes = 0;
        for (int index = 0; index < entryCount; index++) {
            entries[index].checkMapped(pair.domain);
            bytes += entries[index].getLength();
        }
        if (bytes > pair.inlineBytes()) {
            throw new IOException("Cannot send " + bytes + " bytes inline: the queue pair was made for "
                    + pair.inlineBytes() + ". Leave out IBV_SEND_INLINE, or raise max_inline_data.");
        }
    }

    @Override
    public int getNum_sge() {
        return entryCount;
    }

    @Override
    public int getOpcode() {
        return opcode;
    }

    @Override
    public SVCPostSend.RdmaMod getRdmaMod() {
        return this;
    }

    @Override
    public SVCPostSend.SgeMod getSgeMod(int index) {
        return entries[index];
    }

    @Override
    public void setWr_id(long id) {
        checkValid();
        this.id = id;
    }

    @Override
    public void setSend_flags(int flags) {
        checkValid();
        this.flags = flags;
    }

    @Override
    public int getSend_flags() {
        return flags;
    }

    @Override
    public void setRemote_addr(long peerAddress) {
        checkValid();
        this.peerAddress = peerAddress;
    }

    @Override
    public long getRemote_addr() {
        return peerAddress;
    }

    @Override
    public void setRkey(int peerKey) {
        checkValid();
        this.peerKey = peerKey;
    }

    @Override
    public int getRkey() {
        return peerKey;
    }

    @Override
    public void setReserved(int reserved) {
        checkValid();
        this.reserved = reserved;
    }

    @Override
    public int getReserved() {
        return reserved;
    }
}
