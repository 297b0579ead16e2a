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
    private static final long LINK_LOCAL_PREFIX = 0xfe80L << 48;

    public boolean isIpv4() {
        return subnetPrefix == 0 && interfaceId >>> 32 == 0xffff;
    }

    public boolean isLinkLocal() {
        return subnetPrefix == LINK_LOCAL_PREFIX;
    }

    byte[] bytes() {
        return ByteBuffer.allocate(16)
                .putLong(subnetPrefix)
                .putLong(interfaceId)
                .array();
    }

    @Override
    public String toString() {
        try {
            return InetAddress.getByAddress(bytes()).getHostAddress();
        } catch (UnknownHostException e) {
            throw new AssertionError("16 bytes are an address", e);
        }
    }
}
