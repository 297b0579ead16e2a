package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;

import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The random bytes that a rank writes to each peer to prove the path. A write needs no receive and no poll. It is
 * longer than the MTU, so that a switch which drops full packets is found out too.
 *
 * <p>The bytes stay registered for good, since the card may have to send them again after the peer has seen them.
 */
final class Nonce implements AutoCloseable {
    private static final int BYTES_OVER_MTU = 64;

    static final int MAX_BYTES = 4096 + BYTES_OVER_MTU;

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final PinnedMemory memory;

    Nonce(ProtectionDomain domain) throws VerbsException {
        memory = PinnedMemory.allocate(domain, MAX_BYTES + 1, IBV_ACCESS_LOCAL_WRITE);
        memory.segment().copyFrom(MemorySegment.ofArray(generate(seed)));
    }

    long seed() {
        return seed;
    }

    /** {@return a registered byte after the random ones, for reads whose result does not matter} */
    long spareAddress() {
        return memory.address() + MAX_BYTES;
    }

    int localKey() {
        return memory.region().localKey();
    }

    void write(QueuePair queuePair, Endpoint peer, int mtuBytes) throws VerbsException {
        int errno = queuePair.postSend(
                WorkId.ofSend(WorkId.NO_LINK, 0),
                IBV_WR_RDMA_WRITE,
                0,
                memory.address(),
                mtuBytes + BYTES_OVER_MTU,
                memory.region().localKey(),
                peer.inboxAddress(),
                peer.inboxKey());
        if (errno != 0) {
            throw new VerbsException("ibv_post_send", errno, "the queue refused a write");
        }
    }

    /** {@return what that peer's write will bring} */
    static byte[] expectedFrom(Endpoint peer, int mtuBytes) {
        return Arrays.copyOf(generate(peer.nonceSeed()), mtuBytes + BYTES_OVER_MTU);
    }

    private static byte[] generate(long seed) {
        byte[] bytes = new byte[MAX_BYTES];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    @Override
    public void close() {
        memory.close();
    }
}
