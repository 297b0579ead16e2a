package dev.verba.engine.transport.connect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.params.Params;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Callers, good and bad, of a listener that the test opens on loopback as rank 0 of 3. */
class ListenerTest {
    private static final byte[] SECRET = {1, 2, 3};
    private static final Duration LONG_WAIT = Duration.ofMinutes(10);

    private final List<Integer> admitted = new CopyOnWriteArrayList<>();
    private final List<SetupSocket> conversations = new CopyOnWriteArrayList<>();
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private Listener listener;
    private boolean provesItself = true;

    private void listen(Duration answerTime) throws IOException {
        listener = new Listener(
                List.of(InetAddress.getLoopbackAddress()),
                new PortRange(Params.of(Map.of()), new ThreadJob(1).bootstrap(0)),
                new Handshake(0, 3, SECRET),
                answerTime,
                this::admit,
                (_, failure) -> failures.add(failure));
        listener.start();
    }

    private void admit(Handshake.Caller caller, SocketChannel socket) {
        SetupSocket conversation = new SetupSocket(socket);
        conversations.add(conversation);
        admitted.add(caller.rank());
        try {
            conversation.begin();
            conversation.write(
                    provesItself
                            ? caller.proof()
                            : ByteBuffer.allocate(caller.proof().remaining()));
        } catch (ClosedByInterruptException _) {
            // The test is over, and is closing the listener.
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @AfterEach
    void close() {
        if (listener != null) {
            listener.close();
        }
        conversations.forEach(SetupSocket::close);
        assertEquals(List.of(), failures);
    }

    private SetupSocket dial(int rank, byte[] secret, int peer) throws IOException {
        SetupSocket conversation =
                new Dialer(new Handshake(rank, 3, secret), List.of()).dial(peer, listener.endpoints());
        conversations.add(conversation);
        return conversation;
    }

    private SetupSocket stranger() throws IOException {
        SetupSocket conversation =
                new SetupSocket(SocketChannel.open(listener.endpoints().getFirst()));
        conversations.add(conversation);
        conversation.begin();
        conversation.read(Handshake.CHALLENGE_BYTES);
        return conversation;
    }

    private static void assertDropped(SetupSocket stranger) {
        IOException end = assertThrows(IOException.class, () -> stranger.read(1));
        assertTrue(end instanceof EOFException || end instanceof SocketException, end::toString);
    }

    private void assertOnlyARankGetsIn() throws IOException {
        dial(2, SECRET, 0);
        assertEquals(List.of(2), admitted);
    }

    @Test
    void garbageAndHugeLengthsAreDropped() throws IOException {
        listen(LONG_WAIT);
        for (int filler : new int[] {0, 0x7f, 0xff, 'G'}) {
            byte[] garbage = new byte[1000];
            Arrays.fill(garbage, (byte) filler);
            SetupSocket stranger = stranger();
            stranger.write(ByteBuffer.wrap(garbage));
            assertDropped(stranger);
        }
        stranger().close();
        assertOnlyARankGetsIn();
    }

    @Test
    void aWrongSecretOrRankIsDropped() throws IOException {
        listen(LONG_WAIT);
        assertThrows(IOException.class, () -> dial(1, new byte[] {1, 2, 4}, 0));
        assertThrows(IOException.class, () -> dial(1, SECRET, 2));
        for (int rank : new int[] {-1, 0, 3}) {
            assertThrows(IOException.class, () -> dial(rank, SECRET, 0));
        }
        assertOnlyARankGetsIn();
    }

    @Test
    void silenceIsDroppedInTime() throws IOException {
        listen(Duration.ofMillis(50));
        assertDropped(stranger());
    }

    @Test
    void aCrowdOfSilentCallersLosesItsOldestAndKeepsNoRankOut() throws IOException {
        listen(LONG_WAIT);
        List<SetupSocket> crowd = new ArrayList<>();
        for (int i = 0; i < Listener.MAX_UNPROVEN + 5; i++) {
            crowd.add(stranger());
        }
        crowd.subList(0, 5).forEach(ListenerTest::assertDropped);
        assertOnlyARankGetsIn();
        listener.close();
        crowd.forEach(ListenerTest::assertDropped);
    }

    @Test
    void anAnswerIsGoodForItsOwnChallengeOnly() throws Exception {
        listen(LONG_WAIT);
        SetupSocket caller = dial(1, SECRET, 0);
        SetupSocket called = conversations.getFirst();
        FutureTask<Void> call = new FutureTask<>(() -> {
            new Handshake(1, 3, SECRET).call(0, 0, caller.read(Handshake.CHALLENGE_BYTES), caller);
            return null;
        });
        new Thread(call).start();
        Handshake handshake = new Handshake(0, 3, SECRET);
        byte[] challenge = handshake.challenge();
        called.write(ByteBuffer.wrap(challenge));
        byte[] answer = called.read(Handshake.ANSWER_BYTES);
        assertNull(handshake.check(handshake.challenge(), answer));
        Handshake.Caller proven = handshake.check(challenge, answer);
        assertNotNull(proven);
        called.write(proven.proof());
        call.get();
    }

    @Test
    void aListenerThatCannotProveItselfIsRefused() throws IOException {
        provesItself = false;
        listen(LONG_WAIT);
        String message =
                assertThrows(IOException.class, () -> dial(1, SECRET, 0)).getMessage();
        assertTrue(message.contains("does not know this job's secret"), message);
    }

    @Test
    void evenARankCannotAnnounceAHugeMessage() throws IOException {
        listen(LONG_WAIT);
        dial(1, SECRET, 0).write(ByteBuffer.allocate(Integer.BYTES).putInt(0, Integer.MAX_VALUE));
        assertThrows(ProtocolException.class, () -> conversations.getFirst().exchange(new byte[0]));
    }

    @Test
    void addressesThatRefuseBabbleOrStaySilentArePassedOver() throws Exception {
        listen(LONG_WAIT);
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (SocketChannel refusing = SocketChannel.open().bind(anyPort);
                ServerSocketChannel babbling = ServerSocketChannel.open().bind(anyPort);
                ServerSocketChannel full = ServerSocketChannel.open().bind(anyPort, 1);
                var _ = SocketChannel.open(full.getLocalAddress());
                var _ = SocketChannel.open(full.getLocalAddress())) { // Its kernel now drops further calls.
            FutureTask<Void> babble = new FutureTask<>(() -> {
                try (SocketChannel caller = babbling.accept()) {
                    caller.write(ByteBuffer.allocate(100));
                }
                return null;
            });
            new Thread(babble).start();
            List<InetSocketAddress> endpoints = List.of(
                    (InetSocketAddress) refusing.getLocalAddress(),
                    (InetSocketAddress) babbling.getLocalAddress(),
                    (InetSocketAddress) full.getLocalAddress(),
                    listener.endpoints().getFirst());
            conversations.add(new Dialer(new Handshake(2, 3, SECRET), List.of()).dial(0, endpoints));
            babble.get();
            assertEquals(List.of(2), admitted);
        }
    }

    @Test
    void aOneHostJobListensOnLoopbackOnly() throws Exception {
        var bootstrap = new ThreadJob(1).bootstrap(0);
        try (var _ = Connector.listen(bootstrap, new Interfaces(Params.of(Map.of())), null)) {
            bootstrap.fence();
            assertEquals(
                    List.of(InetAddress.getLoopbackAddress()),
                    Endpoints.decode(bootstrap.get(0, "listener")).stream()
                            .map(InetSocketAddress::getAddress)
                            .toList());
        }
    }
}
