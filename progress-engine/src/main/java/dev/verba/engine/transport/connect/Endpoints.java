package dev.verba.engine.transport.connect;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The published form of where a rank listens: for each address, its length, its bytes and a port. */
final class Endpoints {
    private static final int MAX_ENDPOINT_BYTES = 1 + 16 + Character.BYTES;

    private Endpoints() {}

    static byte[] encode(List<InetSocketAddress> endpoints) {
        ByteBuffer bytes = ByteBuffer.allocate(endpoints.size() * MAX_ENDPOINT_BYTES);
        for (InetSocketAddress endpoint : endpoints) {
            byte[] address = endpoint.getAddress().getAddress();
            bytes.put((byte) address.length).put(address).putChar((char) endpoint.getPort());
        }
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    static List<InetSocketAddress> decode(byte[] published) throws UnknownHostException {
        List<InetSocketAddress> endpoints = new ArrayList<>();
        ByteBuffer bytes = ByteBuffer.wrap(published);
        while (bytes.hasRemaining()) {
            byte[] address = new byte[Byte.toUnsignedInt(bytes.get())];
            if (bytes.remaining() < address.length + Character.BYTES) {
                throw new UnknownHostException("a published address is cut short");
            }
            bytes.get(address);
            endpoints.add(new InetSocketAddress(InetAddress.getByAddress(address), bytes.getChar()));
        }
        return endpoints;
    }
}
