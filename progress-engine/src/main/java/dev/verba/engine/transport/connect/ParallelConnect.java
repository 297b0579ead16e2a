package dev.verba.engine.transport.connect;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls a peer's addresses in order, each with a head start over the next, until one sends a challenge. So an address
 * that swallows packets costs only its head start.
 */
final class ParallelConnect implements AutoCloseable {
    /** The peer's kernel answers a connect, so these need not allow for a slow peer. */
    private static final Duration CONNECT_HEAD_START = Duration.ofMillis(250);

    private static final Duration CONNECT_TIME = Duration.ofSeconds(30);

    /** Longer, since what is connected but silent is more often a busy peer than another program. */
    private static final Duration CHALLENGE_HEAD_START = Duration.ofSeconds(3);

    /** One call to one address. */
    static final class Call {
        final InetSocketAddress endpoint;
        final SocketChannel socket;
        final ByteBuffer challenge = ByteBuffer.allocate(Handshake.CHALLENGE_BYTES);
        private final long startNanos = System.nanoTime();

        private Call(InetSocketAddress endpoint) throws IOException {
            this.endpoint = endpoint;
            this.socket = Sockets.openSocket();
        }

        private long nanosLeft(Duration toConnect, Duration toChallenge) {
            return (socket.isConnected() ? toChallenge : toConnect).toNanos() - (System.nanoTime() - startNanos);
        }

        private long headStartNanos() {
            return nanosLeft(CONNECT_HEAD_START, CHALLENGE_HEAD_START);
        }

        private long patienceNanos() {
            return nanosLeft(CONNECT_TIME, SetupSocket.PATIENCE);
        }

        /** {@return whether the whole challenge is here} */
        private boolean proceed(Selector selector) throws IOException {
            boolean connected = socket.finishConnect();
            // The kernel can give a call to a closed local port that very port, and then connects it to itself.
            if (connected && endpoint.equals(socket.getLocalAddress())) {
                throw new ConnectException("Connection refused");
            }
            if (connected && socket.read(challenge) < 0) {
                throw new EOFException("the other end closed the connection");
            }
            if (!challenge.hasRemaining()) {
                return true;
            }
            if (patienceNanos() <= 0) {
                throw new SocketTimeoutException(connected ? "connected, but nothing came" : "no answer");
            }
            socket.register(selector, connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT);
            return false;
        }
    }

    private final Selector selector = Sockets.openSelector();
    private final Deque<InetSocketAddress> waiting;
    private final List<Call> running = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    ParallelConnect(List<InetSocketAddress> endpoints) throws IOException {
        waiting = new ArrayDeque<>(endpoints);
    }

    /**
     * {@return the next call that has its challenge} Its socket is then the caller's.
     *
     * @throws IOException when no address is left, saying what happened at each
     */
    Call next() throws IOException {
        while (true) {
            Call winner = advance();
            if (winner != null) {
                return winner;
            }
            if (running.isEmpty() && waiting.isEmpty()) {
                throw new IOException("cannot connect to " + String.join("; ", failures));
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("interrupted");
            }
            long headStartNanos = running.isEmpty() ? 0 : running.getLast().headStartNanos();
            if (!waiting.isEmpty() && headStartNanos <= 0) {
                start(waiting.removeFirst());
            } else {
                long nanos = waiting.isEmpty() ? Long.MAX_VALUE : headStartNanos;
                for (Call call : running) {
                    nanos = Math.min(nanos, call.patienceNanos());
                }
                selector.select(Math.max(1, Math.ceilDiv(nanos, 1_000_000)));
                selector.selectedKeys().clear();
            }
        }
    }

    /** Puts an address back, to be called next. */
    void retry(InetSocketAddress endpoint) {
        waiting.addFirst(endpoint);
    }

    void giveUp(InetSocketAddress endpoint, IOException cause) {
        failures.add(endpoint.getHostString() + " port " + endpoint.getPort() + ": " + cause.getMessage());
    }

    private void start(InetSocketAddress endpoint) throws IOException {
        Call call = new Call(endpoint);
        running.add(call);
        try {
            call.socket.configureBlocking(false);
            call.socket.connect(endpoint);
        } catch (IOException e) {
            drop(call, e);
        } catch (UnsupportedAddressTypeException e) {
            drop(call, new IOException("this JVM has no IPv6", e));
        }
    }

    private @Nullable Call advance() {
        for (Call call : List.copyOf(running)) {
            try {
                if (call.proceed(selector)) {
                    running.remove(call);
                    SelectionKey key = call.socket.keyFor(selector);
                    if (key != null) {
                        key.cancel();
                    }
                    return call;
                }
            } catch (IOException e) {
                drop(call, e);
            }
        }
        return null;
    }

    private void drop(Call call, IOException cause) {
        running.remove(call);
        SetupSocket.discard(call.socket);
        giveUp(call.endpoint, cause);
    }

    @Override
    public void close() throws IOException {
        running.forEach(call -> SetupSocket.discard(call.socket));
        selector.close();
    }
}
