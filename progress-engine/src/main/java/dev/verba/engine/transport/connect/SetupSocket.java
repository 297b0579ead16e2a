package dev.verba.engine.transport.connect;

import dev.verba.engine.transport.Negotiation;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** Blocking talk over a socket, which an interrupt ends. Closing it closes the socket, unless that was taken. */
final class SetupSocket implements Negotiation, AutoCloseable {
    /** A live peer may be this slow on an emulated or crowded host. A dead one closes its socket, and is seen at once. */
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private final SocketChannel socket;
    private boolean taken;

    SetupSocket(SocketChannel socket) {
        this.socket = socket;
    }

    /** Readies a socket that is connected and known to no selector. */
    void begin() throws IOException {
        socket.configureBlocking(true);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.socket().setSoTimeout((int) PATIENCE.toMillis());
    }

    /** Readies the socket of a caller who has proved itself, and gives it the listener's proof. */
    void answer(Handshake.Caller caller) throws IOException {
        begin();
        write(caller.proof());
    }

    void waitWithoutLimit(KeepAlive keepAlive) throws IOException {
        socket.socket().setSoTimeout(0);
        keepAlive.apply(socket);
    }

    SocketChannel socket() {
        return socket;
    }

    InetAddress remoteAddress() {
        return socket.socket().getInetAddress();
    }

    boolean isTaken() {
        return taken;
    }

    byte[] read(int bytes) throws IOException {
        byte[] message = socket.socket().getInputStream().readNBytes(bytes);
        if (message.length < bytes) {
            throw new EOFException("the other end closed the connection");
        }
        return message;
    }

    void write(ByteBuffer message) throws IOException {
        socket.write(message);
    }

    @Override
    public byte[] exchange(byte[] message) throws IOException {
        if (message.length > MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException(message.length + " bytes are too many for one set-up message");
        }
        send(message);
        return receive(MAX_MESSAGE_BYTES);
    }

    /** Writes the message's length, and then the message. */
    void send(byte[] message) throws IOException {
        write(ByteBuffer.allocate(Integer.BYTES + message.length)
                .putInt(message.length)
                .put(message)
                .flip());
    }

    byte[] receive(int maxBytes) throws IOException {
        int bytes = ByteBuffer.wrap(read(Integer.BYTES)).getInt();
        if (bytes < 0 || bytes > maxBytes) {
            throw new ProtocolException("the other end announced a set-up message of " + bytes + " bytes");
        }
        return read(bytes);
    }

    @Override
    public SocketChannel takeSocket() {
        taken = true;
        return socket;
    }

    @Override
    public void close() {
        if (!taken) {
            discard(socket);
        }
    }

    static void discard(Channel channel) {
        try {
            channel.close();
        } catch (IOException _) {
            // The descriptor is released all the same, and nobody waits for what was unsent.
        }
    }
}
