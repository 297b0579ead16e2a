package dev.verba.launcher.remote;

import dev.verba.launcher.output.Sink;
import dev.verba.launcher.remote.AgentMessage.Kind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The streams between the launcher and one host. They share a window of bytes under way, so the line is always read, a
 * slow reader slows the writers, and what waits does not grow with the ranks. A stream has a thread only while it has
 * pieces to pass on.
 *
 * <p>Other ranks' pieces wait for the rest of a line that has begun to appear, and may fill the window. So once its start
 * has been taken, the rest goes through a second window.
 */
final class Flows {
    /** The id of the launcher's standard input. */
    static final int INPUT = -1;

    private static final int NO_STREAM = -2;
    private static final int WINDOW_BYTES = 256 << 10;

    /** What a piece counts as at least, for the thread that it may need. */
    private static final int LEAST_BYTES = 2 << 10;

    /** Taken bytes are reported together. With the longest piece, this is well within the window. */
    private static final int REPORT_BYTES = WINDOW_BYTES / 4;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Piece(byte[] bytes, boolean goesOn) {}

    private static final Piece END = new Piece(new byte[0], false);

    private final Consumer<AgentMessage> line;
    private final Map<Integer, Outgoing> outgoing = new ConcurrentHashMap<>();
    private final Semaphore window = new Semaphore(WINDOW_BYTES, true);
    private final Semaphore windowForRests = new Semaphore(WINDOW_BYTES, true);
    private final Map<Integer, Incoming> incoming = new HashMap<>();
    private int unreportedBytes;
    private int busyStreams;

    Flows(Consumer<AgentMessage> line) {
        this.line = line;
    }

    static int out(int rankId) {
        return 2 * rankId;
    }

    static int err(int rankId) {
        return 2 * rankId + 1;
    }

    private static int cost(int length) {
        return Math.max(length, LEAST_BYTES);
    }

    Sink to(int id) {
        Outgoing stream = new Outgoing(id);
        outgoing.put(id, stream);
        return stream;
    }

    void onTaken(AgentMessage message) {
        window.release(message.number());
        windowForRests.release(message.number());
        Outgoing stream = outgoing.get(message.number());
        if (stream != null) {
            stream.startTaken.release();
        }
    }

    /** Passes a stream on to the sink. After a failure output is dropped, and input is left where it is. */
    synchronized void from(int id, Sink sink, Consumer<IOException> onFailure) {
        incoming.put(id, new Incoming(id, sink, onFailure));
    }

    synchronized void onData(AgentMessage message) {
        int id = message.number();
        Piece piece = new Piece(message.bytes(), message.flag());
        Incoming stream = piece.bytes.length == 0 ? incoming.remove(id) : incoming.get(id);
        if (stream != null) {
            stream.add(piece);
        }
    }

    /** Ends every incoming stream, after what has arrived. */
    synchronized void endAll() {
        List.copyOf(incoming.values()).forEach(stream -> stream.add(END));
        incoming.clear();
    }

    /** Waits until all that has arrived is passed on. */
    synchronized void awaitIdle() throws InterruptedException {
        while (busyStreams > 0) {
            wait();
        }
    }

    private synchronized void taken(int id, Piece piece) {
        int bytes = cost(piece.bytes.length);
        boolean startsLine = !piece.goesOn && piece.bytes[piece.bytes.length - 1] != '\n';
        unreportedBytes += piece.goesOn ? 0 : bytes;
        if (piece.goesOn || startsLine || unreportedBytes >= REPORT_BYTES) {
            line.accept(new AgentMessage(Kind.TAKEN)
                    .with(unreportedBytes)
                    .with(piece.goesOn ? bytes : 0)
                    .with(startsLine ? id : NO_STREAM));
            unreportedBytes = 0;
        }
    }

    private final class Outgoing implements Sink {
        private final int id;
        private final Semaphore startTaken = new Semaphore(0);
        private boolean inLine;
        private boolean startIsUnderWay;

        Outgoing(int id) {
            this.id = id;
        }

        @Override
        public void write(byte[] bytes, int length) throws InterruptedException {
            if (startIsUnderWay) {
                startTaken.acquire();
            }
            (inLine ? windowForRests : window).acquire(cost(length));
            line.accept(new AgentMessage(Kind.DATA).with(id).with(bytes, length).with(inLine));
            boolean unfinished = bytes[length - 1] != '\n';
            startIsUnderWay = unfinished && !inLine;
            inLine = unfinished;
        }

        @Override
        public void close() {
            if (outgoing.remove(id) != null) {
                line.accept(new AgentMessage(Kind.DATA).with(id).with("").with(false));
            }
        }
    }

    private final class Incoming implements Runnable {
        private final int id;
        private final Sink sink;
        private final Consumer<IOException> onFailure;

        /** Null while no thread serves the stream. */
        private @Nullable Queue<Piece> pieces;

        private boolean failed;

        Incoming(int id, Sink sink, Consumer<IOException> onFailure) {
            this.id = id;
            this.sink = sink;
            this.onFailure = onFailure;
        }

        void add(Piece piece) {
            if (pieces == null) {
                pieces = new ArrayDeque<>();
                busyStreams++;
                LightThreads.start("verba-stream", this);
            }
            pieces.add(piece);
        }

        private @Nullable Piece next() {
            synchronized (Flows.this) {
                Piece piece = pieces == null ? null : pieces.poll();
                if (piece == null) {
                    pieces = null;
                    busyStreams--;
                    Flows.this.notifyAll();
                }
                return piece;
            }
        }

        @Override
        public void run() {
            for (Piece piece; (piece = next()) != null; ) {
                if (piece.bytes.length == 0) {
                    sink.close();
                    continue;
                }
                try {
                    if (!failed) {
                        sink.write(piece.bytes, piece.bytes.length);
                    }
                } catch (IOException e) {
                    failed = true;
                    onFailure.accept(e);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
                if (!failed || id != INPUT) {
                    taken(id, piece);
                }
            }
        }
    }
}
