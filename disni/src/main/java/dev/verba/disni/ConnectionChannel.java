package dev.verba.disni;

import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaEventChannel;
import dev.verba.transport.rdma.verbs.Cma;
import dev.verba.transport.rdma.verbs.ConnectionId;
import dev.verba.transport.rdma.verbs.ConnectionManager;
import dev.verba.transport.rdma.verbs.EventChannel;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** An event channel, and its ids. DiSNI finds endpoints by identity, so every event of an id carries the same object. */
final class ConnectionChannel extends RdmaEventChannel {
    /** Guards the channel and all its ids. */
    final Object lock = new Object();

    final ConnectionManager manager;

    private final EventChannel channel;
    private final ReferenceCount lifetime;
    private final Map<ConnectionId, DisniCmId> connections = new HashMap<>();

    /** Events that have left the kernel but not reached the program. */
    private final Queue<RdmaCmEvent> taken = new ArrayDeque<>();

    ConnectionChannel(ConnectionManager manager, EventChannel channel) throws IOException {
        super(channel.descriptor().number());
        this.manager = manager;
        this.channel = channel;
        lifetime = new ReferenceCount("event channel", channel::close, List.of());
    }

    DisniCmId newConnection(int portSpace) throws IOException {
        synchronized (lock) {
            return adopt(() -> channel.createId(portSpace));
        }
    }

    private DisniCmId adopt(ReferenceCount.Maker<ConnectionId> maker) throws IOException {
        checkOpen();
        try {
            ConnectionId id = ReferenceCount.makeChild(List.of(lifetime), maker);
            DisniCmId connection = new DisniCmId(this, lifetime, id);
            connections.put(id, connection);
            return connection;
        } catch (VerbsException e) {
            throw Failures.cannot("create an id", e);
        }
    }

    /** The caller holds the lock. */
    void forget(ConnectionId id) {
        DisniCmId gone = connections.remove(id);
        taken.removeIf(event -> event.getConnIdPriv() == gone);
    }

    @Nullable
    RdmaCmEvent nextEvent(int timeoutMillis) throws IOException {
        long startNanos = System.nanoTime();
        boolean readable = false;
        boolean late = false;
        while (true) {
            synchronized (lock) {
                checkOpen();
                if (readable && taken.isEmpty()) {
                    takeEvent();
                }
                if (late || !taken.isEmpty()) {
                    return taken.poll();
                }
            }
            readable = channel.descriptor().await(Timeout.nextSliceMillis(startNanos, timeoutMillis));
            late = Timeout.nextSliceMillis(startNanos, timeoutMillis) == 0;
        }
    }

    /** {@return whether the kernel had an event} It is kept for the program. The caller holds the lock. */
    boolean takeEvent() throws IOException {
        checkOpen();
        EventChannel.Event event;
        try {
            event = channel.takeEvent();
        } catch (VerbsException e) {
            throw Failures.cannot("get an event", e);
        }
        if (event == null) {
            return false;
        }
        DisniCmId connection =
                event.type() == Cma.RDMA_CM_EVENT_CONNECT_REQUEST ? adopt(event::id) : connections.get(event.id());
        if (connection != null) {
            taken.add(new ConnectionEvent(event, connections.get(event.listener()), connection));
            connection.note(event);
        }
        return true;
    }

    void destroy() throws IOException {
        synchronized (lock) {
            close();
            lifetime.destroy();
        }
    }

    private void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }
}
