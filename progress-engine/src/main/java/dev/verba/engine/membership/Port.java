package dev.verba.engine.membership;

import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.connect.PortAddress;
import dev.verba.engine.transport.connect.PortConnection;
import dev.verba.engine.transport.connect.PortListener;
import java.io.IOException;
import java.util.ArrayDeque;

/** Where callers queue until the program accepts them. Safe for any thread. */
public final class Port implements AutoCloseable {
    private static final int MAX_WAITING = 4096;
    private static final byte[] NOTHING = {};

    private final ArrayDeque<PortConnection> waiting = new ArrayDeque<>();
    private final PortListener door;
    private boolean closed;

    public Port(TransportContext context, boolean forKin) throws IOException {
        door = PortListener.open(context, forKin, this::queue);
    }

    public String name() {
        return door.address().name();
    }

    private synchronized void queue(PortConnection visit) {
        if (closed || waiting.size() == MAX_WAITING) {
            visit.close();
        } else {
            waiting.addLast(visit);
            notifyAll();
        }
    }

    /** Waits for a caller that is still there. */
    public PortConnection accept() throws IOException, InterruptedException {
        while (true) {
            PortConnection visit = next();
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

    private synchronized PortConnection next() throws IOException, InterruptedException {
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
    public static PortConnection connect(TransportContext context, String name) throws IOException {
        PortConnection visit = PortListener.call(context.params(), PortAddress.named(name));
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
            waiting.forEach(PortConnection::close);
            waiting.clear();
            notifyAll();
        }
    }
}
