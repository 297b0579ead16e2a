package dev.verba.engine.transport.connect;

import dev.verba.engine.transport.Negotiation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A connection through a {@link PortListener}, seen from either end. Its calls block, so they are for helper threads. */
public final class PortConnection implements AutoCloseable {
    /** Enough for the addresses of a hundred thousand ranks. */
    private static final int MAX_MESSAGE_BYTES = 64 << 20;

    private final SetupSocket setup;
    private final KeepAlive keepAlive;

    PortConnection(SetupSocket setup, KeepAlive keepAlive) {
        this.keepAlive = keepAlive;
        this.setup = setup;
    }

    /** From now on a read waits for as long as the other end lives. */
    public void waitWithoutLimit() throws IOException {
        setup.waitWithoutLimit(keepAlive);
    }

    public void send(byte[] message) throws IOException {
        setup.send(message);
    }

    public byte[] receive() throws IOException {
        return setup.receive(MAX_MESSAGE_BYTES);
    }

    /** {@return whether the other end, which has nothing to say just now, is still there} It does not wait. */
    public boolean isSilent() {
        SocketChannel socket = setup.socket();
        try {
            socket.configureBlocking(false);
            int bytes = socket.read(ByteBuffer.allocate(1));
            socket.configureBlocking(true);
            return bytes == 0;
        } catch (IOException _) {
            return false;
        }
    }

    /** {@return this connection as a way to make a link} */
    public Negotiation negotiation() {
        return setup;
    }

    /** Closes the socket, unless a link has taken it. */
    @Override
    public void close() {
        setup.close();
    }
}
