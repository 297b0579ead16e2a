package dev.verba.transport.tcp;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CongestionTest {
    @Test
    void theKernelAcceptsAnUnpacedAlgorithmForEitherEnd() throws IOException {
        try (ServerSocketChannel listener =
                        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                SocketChannel caller = SocketChannel.open(listener.getLocalAddress());
                SocketChannel answerer = listener.accept()) {
            assertTrue(Set.of("cubic", "reno").contains(Congestion.chooseUnpaced(caller)));
            assertTrue(Set.of("cubic", "reno").contains(Congestion.chooseUnpaced(answerer)));
        }
    }

    @Test
    void anUnconnectedSocketMatchesNoOtherDescriptor() throws IOException {
        try (SocketChannel idle = SocketChannel.open()) {
            assertThrows(IOException.class, () -> Congestion.chooseUnpaced(idle));
        }
    }
}
