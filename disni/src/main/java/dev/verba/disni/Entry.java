package dev.verba.disni;

import com.ibm.disni.verbs.IbvSge;
import com.ibm.disni.verbs.SVCPostSend;
import dev.verba.transport.rdma.verbs.ConnectionManager;
import dev.verba.transport.rdma.verbs.RequestChain;
import java.io.IOException;

/** A scatter entry of a prepared request. */
final class Entry implements SVCPostSend.SgeMod {
    private final DisniWorkRequest request;
    private long address;
    private int bytes;
    private int localKey;

    // The pages that were last seen to be mapped, and the domain's count of deregistrations at that time.
    private long mappedFrom;
    private long mappedTo;
    private long mappedAt;

    Entry(DisniWorkRequest request, IbvSge given) {
        this.request = request;
        address = given.getAddr();
        bytes = given.getLength();
        localKey = given.getLkey();
    }

    void appendTo(RequestChain chain) throws IOException {
        if (bytes < 0) {
            throw new IOException("A scatter entry's length is " + bytes + ".");
        }
        chain.addEntry(address, bytes, localKey);
    }

    /** The processor, not the device, copies inline data, so no key stands between a wrong address and a crash. */
    void checkMapped(Domain domain) throws IOException {
        long now = domain.deregistrations();
        if (bytes == 0 || (now == mappedAt && address >= mappedFrom && address <= mappedTo - bytes)) {
            return;
        }
        ConnectionManager manager = domain.device.manager;
        if (!manager.isMapped(address, bytes)) {
            throw new IOException("The " + bytes + " inline bytes at 0x" + Long.toHexString(address)
                    + " are not in this process's memory.");
        }
        long page = manager.pageBytes();
        mappedFrom = address & -page;
        mappedTo = (address + bytes + page - 1) & -page;
        mappedAt = now;
    }

    @Override
    public void setAddr(long address) {
        request.checkValid();
        this.address = address;
    }

    @Override
    public long getAddr() {
        return address;
    }

    @Override
    public void setLength(int bytes) {
        request.checkValid();
        this.bytes = bytes;
    }

    @Override
    public int getLength() {
        return bytes;
    }

    @Override
    public void setLkey(int localKey) {
        request.checkValid();
        this.localKey = localKey;
    }

    @Override
    public int getLkey() {
        return localKey;
    }
}
