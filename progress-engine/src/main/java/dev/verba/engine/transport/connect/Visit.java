package dev.verba.engine.transport.connect;

import dev.verba.engine.transport.Negotiation;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** A connection through a {@link Door}, seen from either end. Its calls block, so they are for helper threads. */
public final class Visit implements AutoCloseable {
    /** Enough for the addresses of a hundred thousand ranks. */
    private static final int MAX_MESSAGE_BYTES = 64 << 20;

    private final Conversation conversation;
    private final KeepAlive keepAlive;

    Visit(Conversation conversation, KeepAlive keepAlive) {
        this.keepAlive = keepAlive;
        this.conversation = conversation;
    }

    /** From now on a read waits for as long as the other end lives. */
    public void waitWithoutLimit() throws IOException {
        conversation.waitWithoutLimit(keepAlive);
    }

    public void send(byte[] message) throws IOException {
        conversation.write(ByteBuffer.allocate(Integer.BYTES + message.length)
                .putInt(message.length)
                .put(message)
                .flip());
    }

    public byte[] receive() throws IOException {
        int bytes = ByteBuffer.wrap(conversation.read(Integer.BYTES)).getInt();
        if (bytes < 0 || bytes > MAX_MESSAGE_BYTES) {
            throw new ProtocolException("the other end announced a message of " + bytes + " bytes");
        }
        return conversation.read(bytes);
    }

    /** {@return this connection as a way to make a link} */
    public Negotiation negotiation() {
        return conversation;
    }

    /** Closes the socket, unless a link has taken it. */
    @Override
    public void close() {
        conversation.close();
    }
}
