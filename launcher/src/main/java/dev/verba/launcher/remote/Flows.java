package dev.verba.launcher.remote;

import dev.verba.launcher.output.Sink;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/**
 * The streams that share a line. Each has only a few pieces under way, so a slow reader slows that stream's writer and
 * nothing else, and the line itself is always read.
 */
final class Flows {
    /** The id of the launcher's standard input. */
    static final int INPUT = -1;

    private static final int PIECES_UNDER_WAY = 4;

    private final AgentChannel line;
    private final Map<Integer, Incoming> incoming = new ConcurrentHashMap<>();
    private final Map<Integer, Semaphore> credits = new ConcurrentHashMap<>();

    Flows(AgentChannel line) {
        this.line = line;
    }

    static int out(int rankId) {
        return 2 * rankId;
    }

    static int err(int rankId) {
        return 2 * rankId + 1;
    }

    InputStream from(int id) {
        Incoming stream = new Incoming(id);
        incoming.put(id, stream);
        return stream;
    }

    Sink to(int id) {
        Semaphore credit = new Semaphore(PIECES_UNDER_WAY);
        credits.put(id, credit);
        return new Sink() {
            @Override
            public void write(byte[] bytes, int length) throws InterruptedException {
                credit.acquire();
                line.send(new AgentMessage(AgentMessage.Kind.DATA).with(id).with(bytes, length));
            }

            @Override
            public void close() {
                if (credits.remove(id) != null) {
                    line.send(new AgentMessage(AgentMessage.Kind.DATA).with(id).with(""));
                }
            }
        };
    }

    void onData(AgentMessage message) {
        int id = message.number();
        byte[] piece = message.bytes();
        Incoming stream = piece.length == 0 ? incoming.remove(id) : incoming.get(id);
        if (stream != null) {
            stream.pieces.add(piece);
        }
    }

    void onTaken(AgentMessage message) {
        Semaphore credit = credits.get(message.number());
        if (credit != null) {
            credit.release();
        }
    }

    /** Gives every reader its end of file, after what has arrived. */
    void endAll() {
        incoming.values().forEach(stream -> stream.pieces.add(new byte[0]));
    }

    private final class Incoming extends InputStream {
        private final int id;
        private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
        private ByteBuffer piece = ByteBuffer.allocate(0);
        private boolean ended;

        Incoming(int id) {
            this.id = id;
        }

        @Override
        public int read() throws IOException {
            return hasMore() ? piece.get() & 0xFF : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (!hasMore()) {
                return -1;
            }
            int count = Math.min(length, piece.remaining());
            piece.get(into, offset, count);
            return count;
        }

        private boolean hasMore() throws IOException {
            if (!ended && !piece.hasRemaining()) {
                try {
                    piece = ByteBuffer.wrap(pieces.take());
                } catch (InterruptedException e) {
                    throw new InterruptedIOException();
                }
                ended = !piece.hasRemaining();
                line.send(new AgentMessage(AgentMessage.Kind.TAKEN).with(id));
            }
            return !ended;
        }
    }
}
