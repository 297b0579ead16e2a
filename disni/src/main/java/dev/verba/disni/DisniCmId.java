package dev.verba.disni;

import com.ibm.disni.RdmaEndpoint;
import com.ibm.disni.RdmaEndpointProvider;
import com.ibm.disni.verbs.IbvContext;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import dev.verba.transport.rdma.verbs.Cma;
import dev.verba.transport.rdma.verbs.ConnectionId;
import dev.verba.transport.rdma.verbs.EventChannel.Event;
import dev.verba.transport.rdma.verbs.ManagedDevice;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection id. Everything in it is guarded by its channel's lock. */
final class DisniCmId extends RdmaCmId {
    /** DiSNI's default of none loses a connection with its first late packet or late receive. Seven would be for ever. */
    private static final int DEFAULT_RETRIES = 6;

    private static final int MOST_RETRIES = 7;
    private static final int PATIENCE_MILLIS = 500;

    private interface Step {
        void start() throws IOException, VerbsException;
    }

    private final ConnectionChannel channel;
    private final Object lock;
    private final ConnectionId id;
    private final ReferenceCount lifetime;
    private @Nullable DisniQueuePair queuePair;

    /** The first event since the last step began. */
    private @Nullable Event outcome;

    DisniCmId(ConnectionChannel channel, ReferenceCount channelLifetime, ConnectionId id) throws IOException {
        super(channel, null);
        this.channel = channel;
        this.id = id;
        lock = channel.lock;
        lifetime = new ReferenceCount("connection id", id::close, List.of(channelLifetime));
        ps = id.portSpace();
    }

    void note(Event event) throws IOException {
        noteDevice();
        if (outcome == null) {
            outcome = event;
            lock.notifyAll();
        }
    }

    private void noteDevice() throws IOException {
        ManagedDevice device = id.device();
        if (verbs == null && device != null) {
            verbs = new Context(channel.manager, device);
        }
        port_num = (byte) id.port();
    }

    /** Once there is a context it stays, since an active endpoint asks for it after destroying its id. */
    @Override
    public @Nullable IbvContext getVerbs() throws IOException {
        synchronized (lock) {
            if (verbs == null) {
                checkOpen();
                if (isCalledBy(RdmaEndpointProvider.class) && id.localAddress().getPort() != 0) {
                    verbs = new Context(channel.manager, onlyDevice());
                }
            }
            return verbs;
        }
    }

    /** A listener on the wildcard address has no device, but a server endpoint insists on one. */
    private ManagedDevice onlyDevice() throws IOException {
        try {
            List<ManagedDevice> devices = channel.manager.devices();
            if (devices.size() != 1) {
                throw Failures.notOnADevice(id.localAddress(), null);
            }
            return devices.getFirst();
        } catch (VerbsException e) {
            throw Failures.cannot("list the devices", e);
        }
    }

    void bindTo(InetSocketAddress local) throws IOException {
        synchronized (lock) {
            checkOpen();
            try {
                id.bind(local);
            } catch (VerbsException e) {
                throw Failures.cannotBind(local, e);
            }
            noteDevice();
        }
    }

    void startListening(int backlog) throws IOException {
        synchronized (lock) {
            checkOpen();
            try {
                id.listen(backlog);
            } catch (VerbsException e) {
                throw Failures.cannot("listen", e);
            }
        }
    }

    void findDevice(InetSocketAddress peer, int timeoutMillis) throws IOException {
        try {
            take(() -> id.resolveAddress(peer, timeoutMillis), Cma.RDMA_CM_EVENT_ADDR_RESOLVED, peer);
        } catch (VerbsException e) {
            throw Failures.cannotResolve(peer, e);
        }
    }

    void findRoute(int timeoutMillis) throws IOException {
        take("resolve the route", () -> id.resolveRoute(timeoutMillis), Cma.RDMA_CM_EVENT_ROUTE_RESOLVED);
    }

    void request(RdmaConnParam given) throws IOException {
        take("connect", () -> id.connect(terms(given)), Cma.RDMA_CM_EVENT_ESTABLISHED);
    }

    void reply(RdmaConnParam given) throws IOException {
        take("accept", () -> id.accept(terms(given)), Cma.RDMA_CM_EVENT_ESTABLISHED);
    }

    private ConnectionId.Terms terms(RdmaConnParam given) throws IOException {
        if (queuePair == null || !queuePair.isOpen()) {
            throw new IOException("The connection id has no queue pair. Call createQP first.");
        }
        int privateBytes = given.getPrivate_data() == 0 ? 0 : Byte.toUnsignedInt(given.getPrivate_data_len());
        if (privateBytes > 0 && !channel.manager.isMapped(given.getPrivate_data(), privateBytes)) {
            throw new IOException("The private data's address, 0x" + Long.toHexString(given.getPrivate_data())
                    + ", is not in this process's memory.");
        }
        return new ConnectionId.Terms(
                retries(given.getRetry_count()),
                retries(given.getRnr_retry_count()),
                given.getPrivate_data(),
                privateBytes);
    }

    private static int retries(byte given) {
        return given == 0 ? DEFAULT_RETRIES : Math.min(Byte.toUnsignedInt(given), MOST_RETRIES);
    }

    private void take(String action, Step step, int expectedEvent) throws IOException {
        try {
            take(step, expectedEvent, peerAddress());
        } catch (VerbsException e) {
            throw Failures.cannot(action, e);
        }
    }

    /**
     * Starts a step of connecting. DiSNI's endpoints then wait for its success, and for ever if it fails, so for them the
     * outcome is awaited here, where a failure can be thrown. Other callers read the events themselves.
     */
    private void take(Step step, int expectedEvent, InetSocketAddress peer) throws IOException, VerbsException {
        synchronized (lock) {
            checkOpen();
            step.start();
            if (isCalledBy(RdmaEndpoint.class)) {
                outcome = null;
                Event event = awaitOutcome();
                if (event.type() != expectedEvent) {
                    throw Failures.notConnected(peer, event, channel.manager);
                }
            }
        }
    }

    private Event awaitOutcome() throws IOException {
        while (outcome == null) {
            try {
                lock.wait(PATIENCE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("The thread was interrupted while it was connecting.");
            }
            checkOpen();
            // The group's own thread, which takes the events, may be waiting for a lock that our caller holds.
            boolean more = true;
            while (outcome == null && more) {
                more = channel.takeEvent();
            }
        }
        return outcome;
    }

    /** {@return whether it was this class that called the id's public method} */
    private static boolean isCalledBy(Class<?> caller) {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                        .dropWhile(type -> type.isAssignableFrom(DisniCmId.class) || type == ConnectionCalls.class)
                        .limit(1)
                        .anyMatch(type -> type == caller));
    }

    /** {@return false if it was not connected} */
    boolean hangUp() throws IOException {
        synchronized (lock) {
            checkOpen();
            try {
                id.disconnect();
                return true;
            } catch (VerbsException e) {
                return false;
            }
        }
    }

    InetSocketAddress localAddress() throws IOException {
        synchronized (lock) {
            checkOpen();
            return id.localAddress();
        }
    }

    InetSocketAddress peerAddress() throws IOException {
        synchronized (lock) {
            checkOpen();
            return id.peerAddress();
        }
    }

    DisniQueuePair newQueuePair(Domain domain, IbvQPInitAttr attributes) throws IOException {
        synchronized (lock) {
            checkOpen();
            if (queuePair != null && !queuePair.isDestroyed()) {
                throw new IOException("The connection id already has a queue pair.");
            }
            queuePair = DisniQueuePair.create(id, domain, attributes);
            setQp(queuePair);
            return queuePair;
        }
    }

    /** An endpoint that was disconnected before it was accepted calls this though it has no queue pair. */
    void destroyQueuePair() throws IOException {
        synchronized (lock) {
            checkOpen();
            if (queuePair != null) {
                queuePair.destroy();
            }
        }
    }

    /** Its queue pair goes with it. */
    void destroy() throws IOException {
        synchronized (lock) {
            lifetime.check(!lifetime.isDestroyed());
            close();
            if (queuePair != null && !queuePair.isDestroyed()) {
                queuePair.destroy();
            }
            channel.forget(id);
            lifetime.destroy();
        }
    }

    private void checkOpen() throws IOException {
        lifetime.check(isOpen);
    }
}
