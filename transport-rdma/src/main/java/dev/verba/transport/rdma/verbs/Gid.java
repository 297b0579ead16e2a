package dev.verba.transport.rdma.verbs;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * A port's 128-bit address, as two big-endian halves.
 *
 * @param routable whether it is of type RoCE v2, which travels in UDP
 */
public record Gid(long subnetPrefix, long interfaceId, boolean routable) {
    public boolean isIpv4() {
        return subnetPrefix == 0 && interfaceId >>> 32 == 0xffff;
    }

    byte[] bytes() {
        return ByteBuffer.allocate(16)
                .putLong(subnetPrefix)
                .putLong(interfaceId)
                .array();
    }

    /** {@return the IP address that it stands for on RoCE} */
    public InetAddress address() {
        try {
            return InetAddress.getByAddress(bytes());
        } catch (UnknownHostException e) {
            throw new AssertionError("16 bytes are an address", e);
        }
    }

    @Override
    public String toString() {
        return address().getHostAddress();
    }
}
