package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.Gid;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * What one end of a link tells the other. It holds no table index, since those mean nothing on another host.
 *
 * @param firstWindow how many frames the other end may send before it is given credit
 * @param sequence the number of the first packet that this end sends
 * @param nonceSeed generates what this end writes to prove the path
 * @param inboxAddress where the other end writes its proof, and later its credit
 */
record Endpoint(
        boolean ethernet,
        int lid,
        Gid gid,
        boolean needsGlobalRoute,
        int pkey,
        int mtuBytes,
        long maxMessageBytes,
        int readsServed,
        int readsStarted,
        int inlineBytes,
        int frameBytes,
        int firstWindow,
        int queuePairNumber,
        int sequence,
        long nonceSeed,
        long inboxAddress,
        int inboxKey) {
    private static final int BYTES = 14 * Integer.BYTES + 5 * Long.BYTES;

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .putInt(ethernet ? 1 : 0)
                .putInt(lid)
                .putLong(gid.subnetPrefix())
                .putLong(gid.interfaceId())
                .putInt(gid.routable() ? 1 : 0)
                .putInt(needsGlobalRoute ? 1 : 0)
                .putInt(pkey)
                .putInt(mtuBytes)
                .putLong(maxMessageBytes)
                .putInt(readsServed)
                .putInt(readsStarted)
                .putInt(inlineBytes)
                .putInt(frameBytes)
                .putInt(firstWindow)
                .putInt(queuePairNumber)
                .putInt(sequence)
                .putLong(nonceSeed)
                .putLong(inboxAddress)
                .putInt(inboxKey)
                .array();
    }

    static Endpoint decode(byte[] bytes) throws ProtocolException {
        if (bytes.length != BYTES) {
            throw new ProtocolException("the peer's RDMA address has " + bytes.length + " bytes, not " + BYTES
                    + "; run the same version of the library on every host");
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Endpoint(
                in.getInt() != 0,
                in.getInt(),
                new Gid(in.getLong(), in.getLong(), in.getInt() != 0),
                in.getInt() != 0,
                in.getInt(),
                in.getInt(),
                in.getLong(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getInt(),
                in.getLong(),
                in.getLong(),
                in.getInt());
    }

    String describe() {
        return LocalPort.describeAddress(ethernet, lid, gid, pkey);
    }
}
