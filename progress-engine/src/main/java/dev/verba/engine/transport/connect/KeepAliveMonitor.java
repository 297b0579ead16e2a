package dev.verba.engine.transport.connect;

import dev.verba.engine.os.HelperThread;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices hosts that vanish, by an idle socket to each. A link's own socket cannot serve: the kernel sends no keep-alive
 * probe while data is unacknowledged, but retries for a quarter of an hour, and a link over RDMA has no socket.
 */
final class KeepAliveMonitor implements AutoCloseable {
    /** A rank, and the address at which its host is watched. */
    record Watched(int peer, InetAddress address) {}

    private final KeepAlive keepAlive;
    private final BiConsumer<Watched, IOException> onLoss;
    private final Thread.UncaughtExceptionHandler guard;
    private @Nullable Selector selector;
    private @Nullable HelperThread thread;
    private boolean closed;

    /** The consumer is told the other end of a socket that broke, on the watch's own thread. */
    KeepAliveMonitor(
            KeepAlive keepAlive, BiConsumer<Watched, IOException> onLoss, Thread.UncaughtExceptionHandler guard) {
        this.guard = guard;
        this.keepAlive = keepAlive;
        this.onLoss = onLoss;
    }

    /** Takes the conversation's socket, on which nothing more is said. */
    synchronized void add(int peer, SetupSocket conversation) throws IOException {
        if (closed) {
            return;
        }
        if (selector == null) {
            Selector opened = Sockets.openSelector();
            selector = opened;
            thread = new HelperThread("verba-link-watch", guard, () -> watch(opened));
            thread.start();
        }
        keepAlive.apply(conversation.socket());
        Watched watched = new Watched(peer, conversation.remoteAddress());
        conversation.socket().configureBlocking(false).register(selector, SelectionKey.OP_READ, watched);
        conversation.takeSocket();
        selector.wakeup();
    }

    private void watch(Selector sockets) {
        try (sockets) {
            while (!Thread.currentThread().isInterrupted()) {
                sockets.select(this::end);
            }
            List.copyOf(sockets.keys()).forEach(key -> SetupSocket.discard(key.channel()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An orderly end comes from a live host, whose launcher knows what became of the rank. */
    private void end(SelectionKey key) {
        try (SocketChannel socket = (SocketChannel) key.channel()) {
            socket.read(ByteBuffer.allocate(1));
        } catch (IOException e) {
            onLoss.accept((Watched) key.attachment(), e);
        }
    }

    @Override
    public void close() {
        HelperThread started;
        synchronized (this) {
            closed = true;
            started = thread;
        }
        if (started != null) {
            started.cancel();
            HelperThreads.awaitEnd(started);
        }
    }
}
