package dev.verba.engine.joined;

import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The sockets on which a rank hears of its job, and the one thread that reads them. Nothing here waits for a peer, so one
 * that is paused holds up no news of another. Safe for any thread.
 */
final class ControlSockets {
    /** What the ranks of the largest job publish is far less. */
    private static final int MAX_NOTE_BYTES = 64 << 20;

    private static final long TICK_MILLIS = 50;
    private static final Duration END_TIME = Duration.ofSeconds(5);

    /** Called on the sockets' thread, with no lock held. */
    interface Listener {
        void received(int peer, ByteBuffer note);

        void closed(int peer, IOException cause);

        /** Comes at least every 50 ms. */
        void tick();
    }

    private static final class Line {
        final int peer;
        final SocketChannel socket;
        final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
        /** At most a fence's note, a few last words, and one for each death. */
        final Queue<ByteBuffer> unsent = new ArrayDeque<>(2);

        @Nullable
        ByteBuffer body;

        Line(int peer, SocketChannel socket) {
            this.peer = peer;
            this.socket = socket;
        }

        /** {@return the next note, or null if it is not all here} */
        @Nullable
        ByteBuffer read() throws IOException {
            if (body == null && fill(length)) {
                int bytes = length.getInt(0);
                if (bytes < 1 || bytes > MAX_NOTE_BYTES) {
                    throw new ProtocolException("it announced a message of " + bytes + " bytes");
                }
                body = ByteBuffer.allocate(bytes);
                length.clear();
            }
            ByteBuffer note = body;
            if (note == null || !fill(note)) {
                return null;
            }
            body = null;
            return note.flip();
        }

        private boolean fill(ByteBuffer part) throws IOException {
            if (socket.read(part) < 0) {
                throw new EOFException("its connection has closed");
            }
            return !part.hasRemaining();
        }
    }

    private final Listener listener;
    private final Selector selector;
    private final HelperThread thread;
    private final Map<Integer, SelectionKey> keys = new HashMap<>();
    private volatile boolean closed;

    ControlSockets(Listener listener, Thread.UncaughtExceptionHandler guard) throws IOException {
        this.listener = listener;
        this.selector = Selector.open();
        this.thread = new HelperThread("verba-control", guard, this::serve);
    }

    void start() {
        thread.start();
    }

    /** Takes the socket, even if it throws. */
    synchronized void add(int peer, SocketChannel socket) throws IOException {
        if (closed) {
            socket.close();
            throw new IOException("this rank has left the job");
        }
        keys.put(
                peer, socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, new Line(peer, socket)));
        selector.wakeup();
    }

    synchronized void sendToAll(ControlNote note) {
        byte[] bytes = note.bytes();
        ByteBuffer framed = ByteBuffer.allocate(Integer.BYTES + bytes.length)
                .putInt(bytes.length)
                .put(bytes)
                .flip();
        for (SelectionKey key : keys.values()) {
            ((Line) key.attachment()).unsent.add(framed.duplicate());
            flush(key);
        }
    }

    private synchronized void flush(SelectionKey key) {
        Line line = (Line) key.attachment();
        try {
            for (ByteBuffer next; (next = line.unsent.peek()) != null; line.unsent.remove()) {
                line.socket.write(next);
                if (next.hasRemaining()) {
                    key.interestOpsOr(SelectionKey.OP_WRITE);
                    selector.wakeup();
                    return;
                }
            }
            key.interestOps(SelectionKey.OP_READ);
        } catch (IOException _) {
            line.unsent.clear(); // The read reports it, after the peer's last words.
        }
    }

    /** Hears no more from that peer. */
    synchronized void drop(int peer) {
        SelectionKey key = keys.remove(peer);
        if (key != null) {
            try {
                key.channel().close();
            } catch (IOException _) {
                // The descriptor is released all the same.
            }
        }
    }

    private void serve() {
        try {
            while (!closed) {
                selector.select(this::serve, TICK_MILLIS);
                listener.tick();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(SelectionKey key) {
        Line line = (Line) key.attachment();
        try {
            for (ByteBuffer note; key.isValid() && (note = line.read()) != null; ) {
                listener.received(line.peer, note);
            }
            synchronized (this) {
                if (key.isValid()) {
                    flush(key);
                }
            }
        } catch (IOException e) {
            if (key.isValid()) {
                drop(line.peer);
                listener.closed(line.peer, e);
            }
        }
    }

    /** Returns once the thread and the sockets are gone. The listener must not call it. */
    void close() {
        closed = true;
        selector.wakeup();
        Uninterruptibly.join(thread, END_TIME);
        synchronized (this) {
            Map.copyOf(keys).keySet().forEach(this::drop);
        }
        try {
            selector.close();
        } catch (IOException _) {
            // Its descriptors are released all the same.
        }
    }
}
