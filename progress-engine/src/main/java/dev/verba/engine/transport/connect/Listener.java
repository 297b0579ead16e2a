package dev.verba.engine.transport.connect;

import dev.verba.engine.os.Descriptors;
import dev.verba.engine.os.HelperThread;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Accepts connections and passes on those that answer the challenge. One thread serves all callers without waiting for
 * any, so a stranger costs one descriptor, for a limited time, and delays no one.
 */
final class Listener implements AutoCloseable {
    /** Beyond this many callers who have yet to answer, the oldest is dropped. A rank that is dropped calls again. */
    static final int MAX_UNPROVEN = 256;

    private static final Duration ACCEPT_RETRY = Duration.ofMillis(100);

    /** How long descriptors may be lacking before that is more than a crowd of callers. */
    private static final Duration STARVING_TIME = Duration.ofSeconds(2);

    private final Handshake handshake;
    private final Duration answerTime;
    private final BiConsumer<Handshake.Caller, SocketChannel> admit;
    private final Selector selector;
    private final List<InetSocketAddress> endpoints = new ArrayList<>();
    private final SequencedSet<Unproven> unproven = new LinkedHashSet<>();
    private final HelperThread thread;
    private boolean starving;
    private long starvingSinceNanos;

    /** Picks the port. */
    interface Binder {
        ServerSocketChannel listen(InetAddress address) throws IOException;
    }

    private final class Unproven {
        final SocketChannel socket;
        final byte[] challenge = handshake.challenge();
        final ByteBuffer answer = ByteBuffer.allocate(Handshake.ANSWER_BYTES);
        final long deadlineNanos = System.nanoTime() + answerTime.toNanos();

        Unproven(SocketChannel socket) {
            this.socket = socket;
        }
    }

    /** Listens on those of the addresses that can be bound, and throws if none can. */
    Listener(
            List<InetAddress> addresses,
            Binder ports,
            Handshake handshake,
            Duration answerTime,
            BiConsumer<Handshake.Caller, SocketChannel> admit,
            Thread.UncaughtExceptionHandler guard)
            throws IOException {
        this.handshake = handshake;
        this.answerTime = answerTime;
        this.admit = admit;
        this.selector = Sockets.openSelector();
        Map<String, List<String>> failures = new LinkedHashMap<>();
        for (InetAddress address : addresses) {
            try {
                bind(address, ports);
            } catch (IOException e) {
                failures.computeIfAbsent(String.valueOf(e.getMessage()), _ -> new ArrayList<>())
                        .add(address.getHostAddress());
            }
        }
        if (endpoints.isEmpty()) {
            selector.close();
            throw new IOException(failures.entrySet().stream()
                    .map(each -> String.join(", ", each.getValue()) + ": " + each.getKey())
                    .collect(Collectors.joining("; ")));
        }
        this.thread = new HelperThread("verba-listener", guard, this::serve);
    }

    List<InetSocketAddress> endpoints() {
        return endpoints;
    }

    void start() {
        thread.start();
    }

    private void bind(InetAddress address, Binder ports) throws IOException {
        ServerSocketChannel server = ports.listen(address);
        try {
            server.configureBlocking(false);
            server.register(selector, SelectionKey.OP_ACCEPT);
            endpoints.add(new InetSocketAddress(address, server.socket().getLocalPort()));
        } catch (IOException e) {
            server.close();
            throw e;
        }
    }

    private void serve() {
        try (selector) {
            try {
                while (!thread.isInterrupted()) {
                    serveReady();
                }
            } catch (RuntimeException | LinkageError | InternalError e) {
                Descriptors.throwIfExhausted(e);
                throw e;
            } finally {
                selector.keys().stream()
                        .filter(SelectionKey::isValid)
                        .map(SelectionKey::channel)
                        .toList()
                        .forEach(SetupSocket::discard);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serveReady() throws IOException {
        long waitMillis = unproven.isEmpty()
                ? 0
                : Math.max(1, (unproven.getFirst().deadlineNanos - System.nanoTime()) / 1_000_000);
        selector.select(waitMillis);
        long selectedNanos = System.nanoTime();
        for (SelectionKey key : selector.selectedKeys()) {
            if (key.attachment() instanceof Unproven caller) {
                hear(caller, key);
            } else {
                accept((ServerSocketChannel) key.channel());
            }
        }
        selector.selectedKeys().clear();
        while (!unproven.isEmpty()
                && (unproven.size() > MAX_UNPROVEN || unproven.getFirst().deadlineNanos - selectedNanos <= 0)) {
            drop(unproven.getFirst());
        }
    }

    private void accept(ServerSocketChannel server) throws IOException {
        SocketChannel socket;
        try {
            socket = server.accept();
        } catch (IOException e) {
            if (Descriptors.explain(e) instanceof Descriptors.ExhaustedException exhausted) {
                starve(exhausted);
            }
            LockSupport.parkNanos(ACCEPT_RETRY.toNanos()); // The caller stays in the backlog.
            return;
        }
        starving = false;
        if (socket == null) {
            return;
        }
        Unproven caller = new Unproven(socket);
        unproven.add(caller);
        try {
            socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, caller);
            socket.write(ByteBuffer.wrap(caller.challenge)); // A new socket always has room for so little.
        } catch (IOException _) {
            drop(caller);
        }
    }

    /** Strangers must not end the job by using its descriptors up, so those who have not answered meanwhile go first. */
    private void starve(Descriptors.ExhaustedException exhausted) throws IOException {
        if (!starving) {
            starving = true;
            starvingSinceNanos = System.nanoTime();
        } else if (System.nanoTime() - starvingSinceNanos > STARVING_TIME.toNanos()) {
            if (unproven.isEmpty()) {
                throw exhausted;
            }
            List.copyOf(unproven).forEach(this::drop);
            starving = false;
        }
    }

    private void hear(Unproven caller, SelectionKey key) {
        try {
            if (caller.socket.read(caller.answer) < 0) {
                drop(caller);
                return;
            }
        } catch (IOException _) {
            drop(caller);
            return;
        }
        if (caller.answer.hasRemaining()) {
            return;
        }
        Handshake.Caller proven = handshake.check(caller.challenge, caller.answer.array());
        if (proven == null) {
            drop(caller);
        } else {
            unproven.remove(caller);
            key.cancel();
            admit.accept(proven, caller.socket);
        }
    }

    private void drop(Unproven caller) {
        unproven.remove(caller);
        SetupSocket.discard(caller.socket);
    }

    @Override
    public void close() {
        thread.cancel();
        HelperThreads.awaitEnd(thread);
    }
}
