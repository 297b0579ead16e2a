package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/** Turns Java's socket addresses into C's, and back. */
final class SocketAddresses {
    private SocketAddresses() {}

    /** {@return the address of a new {@code struct sockaddr}} */
    static long toC(InetSocketAddress address, Arena arena) {
        int port = swapped(address.getPort());
        if (address.getAddress() instanceof Inet6Address host) {
            StructView struct = StructView.allocate(CmStructs.SOCKADDR_IN6, arena)
                    .set("sin6_family", Cma.AF_INET6)
                    .set("sin6_port", port)
                    .set("sin6_scope_id", host.getScopeId());
            put(host, struct.addressOf("sin6_addr"));
            return struct.address();
        }
        StructView struct = StructView.allocate(CmStructs.SOCKADDR_IN, arena)
                .set("sin_family", Cma.AF_INET)
                .set("sin_port", port);
        put(address.getAddress(), struct.addressOf("sin_addr"));
        return struct.address();
    }

    /** A struct that is still empty gives 0.0.0.0 and port 0. */
    static InetSocketAddress fromC(long address) {
        StructView four = new StructView(CmStructs.SOCKADDR_IN, address);
        StructView six = new StructView(CmStructs.SOCKADDR_IN6, address);
        try {
            InetAddress host;
            if (six.get("sin6_family") == Cma.AF_INET6) {
                int scope = six.getInt("sin6_scope_id");
                host = Inet6Address.getByAddress(null, bytes(six.addressOf("sin6_addr"), 16), scope == 0 ? -1 : scope);
            } else {
                host = InetAddress.getByAddress(bytes(four.addressOf("sin_addr"), 4));
            }
            return new InetSocketAddress(host, swapped(four.getInt("sin_port")));
        } catch (UnknownHostException e) {
            throw new AssertionError("an address of 4 or 16 bytes is valid", e);
        }
    }

    /** Between the host's byte order and the network's, either way. */
    private static int swapped(int port) {
        return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? port : Character.reverseBytes((char) port);
    }

    private static void put(InetAddress host, long at) {
        byte[] bytes = host.getAddress();
        MemorySegment.copy(bytes, 0, NativeMemory.ALL, JAVA_BYTE, at, bytes.length);
    }

    private static byte[] bytes(long at, int length) {
        return NativeMemory.ALL.asSlice(at, length).toArray(JAVA_BYTE);
    }
}
