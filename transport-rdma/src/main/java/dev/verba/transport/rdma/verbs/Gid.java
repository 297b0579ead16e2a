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
    private static final long SITE_LOCAL = 0xfec00000L;

    public boolean isIpv4() {
        return subnetPrefix == 0 && interfaceId >>> 32 == 0xffff;
    }

    /** {@return the LID by which other InfiniBand subnets reach the port through a router, or 0 if it has none} */
    public int routableLid() {
        return subnetPrefix >>> 32 == SITE_LOCAL ? (int) (subnetPrefix >>> 16) & 0xffff : 0;
    }

    /** {@return what all ports of one InfiniBand subnet have in common} */
    public long infinibandSubnet() {
        return subnetPrefix & ~((long) routableLid() << 16);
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
