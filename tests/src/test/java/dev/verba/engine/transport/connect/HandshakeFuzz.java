package dev.verba.engine.transport.connect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;

/** Neither end of a handshake believes a stranger, or an answer that was changed; and any published address parses. */
public final class HandshakeFuzz {
    private static final int PROOF_BYTES = 32;
    private static final byte[] SECRET = "the job's secret".getBytes(US_ASCII);
    private static final Handshake LISTENER = new Handshake(0, 2, SECRET);
    private static final Handshake CALLER = new Handshake(1, 2, SECRET);

    // One connection serves all inputs, since a new one for each would use up the ports.
    private static SetupSocket callerEnd;
    private static SetupSocket strangerEnd;

    private HandshakeFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (callerEnd == null) {
            connect();
        }
        byte[] challenge = LISTENER.challenge();
        byte[] noise = Arrays.copyOf(input, Handshake.ANSWER_BYTES);
        assertNull(LISTENER.check(challenge, noise));

        strangerEnd.write(ByteBuffer.wrap(noise, 0, PROOF_BYTES));
        assertThrows(ProtocolException.class, () -> CALLER.call(0, 0, challenge, callerEnd));
        byte[] answer = strangerEnd.read(Handshake.ANSWER_BYTES);
        for (int i = 0; i < answer.length; i++) {
            answer[i] ^= noise[i];
        }
        assertEquals(Arrays.equals(noise, new byte[noise.length]), LISTENER.check(challenge, answer) != null);

        List<InetSocketAddress> endpoints;
        try {
            endpoints = Endpoints.decode(input);
        } catch (IOException _) {
            return;
        }
        assertEquals(endpoints, Endpoints.decode(Endpoints.encode(endpoints)));
    }

    private static void connect() throws IOException {
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            callerEnd = new SetupSocket(SocketChannel.open(server.getLocalAddress()));
            strangerEnd = new SetupSocket(server.accept());
            callerEnd.begin();
            strangerEnd.begin();
        }
    }
}
