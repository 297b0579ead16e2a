package dev.verba.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verba.engine.os.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes a link off BBR, where that is the system's congestion control. BBR paces a socket at the rate that it has seen
 * delivered, so a receiver that pauses, as a JVM does to compile or collect, can slow a link tenfold for seconds. Any
 * other choice of the administrator's is left alone.
 */
final class Congestion {
    private static final Path SYSTEM_DEFAULT = Path.of("/proc/sys/net/ipv4/tcp_congestion_control");
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    /** Every user may choose reno; cubic needs the administrator's leave. */
    private static final List<String> UNPACED = List.of("cubic", "reno");

    private static final int IPPROTO_TCP = 6;
    private static final int TCP_CONGESTION = 13;
    private static final int SOCKADDR_STORAGE_BYTES = 128;

    /** Where the port lies in both sockaddr_in and sockaddr_in6. */
    private static final int PORT_OFFSET = 2;

    private Congestion() {}

    /** Does its best: a link that stays on BBR is slower, but correct. */
    static void avoidPacing(SocketChannel socket) {
        try {
            if (Files.isReadable(SYSTEM_DEFAULT)
                    && Files.readAllLines(SYSTEM_DEFAULT).getFirst().startsWith("bbr")) {
                chooseUnpaced(socket);
            }
        } catch (IOException e) {
            // The socket is closed, which its first use reports, or there is no list of descriptors.
        }
    }

    /** {@return the name of the algorithm now in use, or "" if none could be chosen} */
    static String chooseUnpaced(SocketChannel socket) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = descriptorOf(socket, arena);
            for (String name : UNPACED) {
                MemorySegment value = arena.allocateFrom(name);
                if (Libc.setsockopt.call(descriptor, IPPROTO_TCP, TCP_CONGESTION, value.address(), value.byteSize())
                        == 0) {
                    return name;
                }
            }
            return "";
        }
    }

    /** {@return the socket's number, or -1} Java hides it, so this looks for the descriptor with the same two ports. */
    private static int descriptorOf(SocketChannel socket, Arena arena) throws IOException {
        int localPort = port(socket.getLocalAddress());
        int remotePort = port(socket.getRemoteAddress());
        MemorySegment address = arena.allocate(SOCKADDR_STORAGE_BYTES, Long.BYTES);
        MemorySegment length = arena.allocate(JAVA_INT);
        try (Stream<Path> open = Files.list(DESCRIPTORS)) {
            return open.map(entry -> Integer.parseInt(entry.getFileName().toString()))
                    .sorted(Comparator.reverseOrder())
                    .filter(fd -> port(Libc.getsockname, fd, address, length) == localPort
                            && port(Libc.getpeername, fd, address, length) == remotePort)
                    .findFirst()
                    .orElse(-1);
        }
    }

    private static int port(SocketAddress address) throws IOException {
        if (address instanceof InetSocketAddress internet) {
            return internet.getPort();
        }
        throw new IOException("the socket is not connected");
    }

    private static int port(Libc query, int descriptor, MemorySegment address, MemorySegment length) {
        length.set(JAVA_INT, 0, SOCKADDR_STORAGE_BYTES);
        return query.call(descriptor, address.fill((byte) 0).address(), length.address()) != 0
                ? -1
                : Short.toUnsignedInt(address.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), PORT_OFFSET));
    }
}
