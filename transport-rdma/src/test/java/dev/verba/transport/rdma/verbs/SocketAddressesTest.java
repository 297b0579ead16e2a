package dev.verba.transport.rdma.verbs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketAddressesTest {
    @ParameterizedTest
    @CsvSource({"198.51.100.200, 4, 198", "2001:db8::ff01, 8, 32", "fe80::1%3, 8, 254"})
    void goToCInNetworkOrderAndComeBack(String literal, int hostOffset, int firstByte) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral(literal), 0xC102);
        try (Arena arena = Arena.ofConfined()) {
            long struct = SocketAddresses.toC(address, arena);
            ByteBuffer bytes = NativeMemory.ALL.asSlice(struct, 16).asByteBuffer();
            assertEquals(0xC102, bytes.getChar(2));
            assertEquals((byte) firstByte, bytes.get(hostOffset));
            assertEquals(address.toString(), SocketAddresses.fromC(struct).toString());
        }
    }
}
