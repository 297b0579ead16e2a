package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_READ;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One link's RDMA reads and writes, cut into pieces that the devices accept. */
final class Transfers implements DirectAccess {
    /** Below this, copying costs less than registering and a further round trip. */
    private static final long MIN_BYTES = 64 << 10;

    private final RdmaLink link;
    private final SendQueue queue;
    private final RegistrationCache cache;
    private final LinkTerms terms;
    private final Counter reads;
    private final Counter writes;

    // The transfer, if any, that has pieces still waiting for slots.
    private @Nullable Completion unposted;
    private int opcode;
    private long address;
    private int localKey;
    private long peerAddress;
    private int rkey;
    private long bytesLeft;

    Transfers(RdmaLink link, SendQueue queue, RegistrationCache cache, LinkTerms terms, Diagnostics diagnostics) {
        this.link = link;
        this.queue = queue;
        this.cache = cache;
        this.terms = terms;
        reads = diagnostics.counter("rdma_reads");
        writes = diagnostics.counter("rdma_writes");
    }

    @Override
    public long minBytes() {
        return MIN_BYTES;
    }

    /** A read needs one frame fewer than a write, and the card moves it while the sender computes. */
    @Override
    public long bytesToRead(long messageBytes) {
        return terms.readDepth() == 0 ? 0 : messageBytes;
    }

    @Override
    public @Nullable Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        return cache.acquire(address, bytes, scope, writable);
    }

    @Override
    public @Nullable Registration register(UserMemory data, long bytes, boolean writable) {
        return cache.acquire(data, bytes, writable);
    }

    @Override
    public boolean isOneSided() {
        return terms.readDepth() > 0;
    }

    @Override
    public @Nullable Registration expose(long address, long bytes) {
        return cache.acquireUnshared(address, bytes);
    }

    @Override
    public boolean tryRead(Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        return tryStart(IBV_WR_RDMA_READ, local, address, rkey, peerAddress, bytes, done);
    }

    @Override
    public boolean tryWrite(
            Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        return tryStart(IBV_WR_RDMA_WRITE, local, address, rkey, peerAddress, bytes, done);
    }

    private boolean tryStart(
            int opcode, Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        if (unposted != null || !link.canPost()) {
            return false;
        }
        (opcode == IBV_WR_RDMA_READ ? reads : writes).increment();
        this.opcode = opcode;
        this.address = address;
        this.localKey = RegistrationCache.localKey(local);
        this.peerAddress = peerAddress;
        this.rkey = (int) rkey;
        bytesLeft = bytes;
        unposted = done;
        postPieces();
        return true;
    }

    /** Pieces complete in order, so only the last carries the callback. */
    void postPieces() {
        while (unposted != null && link.canPost()) {
            int bytes = (int) Math.min(bytesLeft, terms.maxMessageBytes());
            bytesLeft -= bytes;
            Completion done = null;
            if (bytesLeft == 0) {
                done = unposted;
                unposted = null;
            }
            link.checkPosted(queue.transfer(opcode, address, bytes, localKey, peerAddress, rkey, done));
            address += bytes;
            peerAddress += bytes;
        }
    }
}
