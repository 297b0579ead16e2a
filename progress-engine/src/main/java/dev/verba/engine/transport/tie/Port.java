package dev.verba.engine.transport.tie;

import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.connect.Door;
import dev.verba.engine.transport.connect.Visit;
import java.io.IOException;
import java.util.ArrayDeque;

/** Where callers queue until the program accepts them. Safe for any thread. */
public final class Port implements AutoCloseable {
    private static final int MAX_WAITING = 4096;
    private static final byte[] NOTHING = {};

    private final ArrayDeque<Visit> waiting = new ArrayDeque<>();
    private final Door door;
    private boolean closed;

    public Port(TransportContext context) throws IOException {
        door = new Door(context, this::queue);
    }

    public String name() {
        return door.name();
    }

    private synchronized void queue(Visit visit) {
        if (closed || waiting.size() == MAX_WAITING) {
            visit.close();
        } else {
            waiting.addLast(visit);
            notifyAll();
        }
    }

    /** Waits for a caller that is still there. */
    public Visit accept() throws IOException, InterruptedException {
        while (true) {
            Visit visit = next();
            try {
                visit.send(NOTHING);
                visit.receive();
                visit.waitWithoutLimit();
                return visit;
            } catch (IOException _) {
                visit.close(); // It has died in the queue.
            }
        }
    }

    private synchronized Visit next() throws IOException, InterruptedException {
        while (waiting.isEmpty()) {
            if (closed) {
                throw new IOException("it was closed meanwhile");
            }
            wait();
        }
        return waiting.removeFirst();
    }

    /**
     * Waits until the port's owner accepts, however long that takes.
     *
     * @throws IllegalArgumentException if the name is no port's
     */
    public static Visit connect(TransportContext context, String name) throws IOException {
        Visit visit = Door.call(context, name);
        try {
            visit.waitWithoutLimit();
            visit.receive();
            visit.send(NOTHING);
            return visit;
        } catch (IOException e) {
            visit.close();
            throw e;
        }
    }

    /** Turns away all who wait. */
    @Override
    public void close() {
        door.close();
        synchronized (this) {
            closed = true;
            waiting.forEach(Visit::close);
            waiting.clear();
            notifyAll();
        }
    }
}
