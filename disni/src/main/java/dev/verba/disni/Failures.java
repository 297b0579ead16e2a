package dev.verba.disni;

import com.ibm.disni.verbs.RdmaCmEvent.EventType;
import dev.verba.engine.os.Errno;
import dev.verba.transport.rdma.verbs.Cma;
import dev.verba.transport.rdma.verbs.ConnectionManager;
import dev.verba.transport.rdma.verbs.EventChannel.Event;
import dev.verba.transport.rdma.verbs.NativeVerbs;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Exceptions that name the cause. */
final class Failures {
    static final String FREED = "This call has been freed. Prepare a new one.";

    /** InfiniBand's reason for a rejection, "invalid service ID". */
    private static final int NO_LISTENER = 8;

    private Failures() {}

    static void checkValid(boolean valid) throws IOException {
        if (!valid) {
            throw new IOException(FREED);
        }
    }

    /** {@return an argument as our own class} DiSNI's classes have public constructors, whose objects stand for nothing. */
    static <T> T ours(Class<T> type, @Nullable Object argument, String kind) throws IOException {
        if (!type.isInstance(argument)) {
            throw new IOException("The " + kind + (argument == null ? " is null." : " was not made by a verbs call."));
        }
        return type.cast(argument);
    }

    static IOException cannot(String action, VerbsException cause) {
        return new IOException("Cannot " + action + ": " + cause.getMessage() + ".", cause);
    }

    /** For calls that pin memory, as making a queue does too. */
    static IOException cannotPin(String action, VerbsException cause) {
        long limit = cause.mayBeLockedMemoryLimit() ? new NativeVerbs().lockedMemoryLimit() : Verbs.UNLIMITED;
        if (limit == Verbs.UNLIMITED) {
            return cannot(action, cause);
        }
        return new IOException(
                cannot(action, cause).getMessage() + " The locked memory limit is " + limit / 1024
                        + " KiB, for all registered buffers and queues together. Raise it with \"ulimit -l unlimited\","
                        + " or with memlock in /etc/security/limits.conf.",
                cause);
    }

    static IOException noChannel(VerbsException cause) {
        String reason = HostPorts.read().isEmpty()
                ? "There is no RDMA device on this host"
                : "The RDMA connection manager cannot be used. It needs the kernel module rdma_ucm, access to"
                        + " /dev/infiniband and the device's library (Debian: ibverbs-providers)";
        return new IOException(reason + ": " + cause.getMessage() + ".", cause);
    }

    static IOException cannotBind(InetSocketAddress local, VerbsException cause) {
        return cause.errno() == Errno.ENODEV || cause.errno() == Errno.EADDRNOTAVAIL
                ? notOnADevice(local, cause)
                : cannot("bind to " + name(local), cause);
    }

    static IOException notOnADevice(InetSocketAddress address, @Nullable VerbsException cause) {
        return new IOException(
                address.getHostString() + " is not the address of an RDMA device of this host. "
                        + HostPorts.read().describe(),
                cause);
    }

    static IOException cannotResolve(InetSocketAddress peer, VerbsException cause) {
        return isUnrouted(cause.errno())
                ? new IOException(unrouted(peer), cause)
                : cannot("resolve " + name(peer), cause);
    }

    /** For an event that came in place of the next step of a connection. */
    static IOException notConnected(InetSocketAddress peer, Event event, ConnectionManager manager) {
        if (event.type() == Cma.RDMA_CM_EVENT_ADDR_ERROR && isUnrouted(-event.status())) {
            return new IOException(unrouted(peer));
        }
        String reason = switch (event.type()) {
            case Cma.RDMA_CM_EVENT_ADDR_ERROR -> "the address is unreachable, or not that of an RDMA device";
            case Cma.RDMA_CM_EVENT_UNREACHABLE ->
                "it is unreachable, has no RDMA device there, or did not accept in time";
            case Cma.RDMA_CM_EVENT_REJECTED ->
                event.status() == NO_LISTENER
                        ? "the connection was rejected, since nothing listens on that port"
                        : "the connection was rejected";
            default -> "setting up the connection failed";
        };
        EventType[] types = EventType.values();
        return new IOException("Cannot connect to " + name(peer) + ": " + reason + " ("
                + (event.type() < types.length ? types[event.type()].name() : "event " + event.type()) + ", "
                + (event.status() < 0 ? manager.meaningOf(-event.status()) : "status " + event.status()) + ").");
    }

    private static boolean isUnrouted(int errno) {
        return errno == Errno.ENODEV || errno == Errno.EADDRNOTAVAIL || errno == Errno.ENETUNREACH;
    }

    private static String unrouted(InetSocketAddress peer) {
        return "Cannot connect to " + name(peer) + ": no RDMA device of this host has a route to that address. "
                + HostPorts.read().describe();
    }

    private static String name(InetSocketAddress address) {
        return address.getHostString() + " port " + address.getPort();
    }
}
