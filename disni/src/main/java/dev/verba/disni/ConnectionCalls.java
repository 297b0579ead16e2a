package dev.verba.disni;

import com.ibm.disni.verbs.IbvPd;
import com.ibm.disni.verbs.IbvQP;
import com.ibm.disni.verbs.IbvQPInitAttr;
import com.ibm.disni.verbs.RdmaCm;
import com.ibm.disni.verbs.RdmaCmEvent;
import com.ibm.disni.verbs.RdmaCmId;
import com.ibm.disni.verbs.RdmaConnParam;
import com.ibm.disni.verbs.RdmaEventChannel;
import dev.verba.transport.rdma.verbs.ConnectionManager;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Hands each call of the connection manager to the object that it concerns. */
final class ConnectionCalls extends RdmaCm {
    private @Nullable ConnectionManager manager;

    private synchronized ConnectionManager manager() throws IOException {
        if (manager == null) {
            try {
                manager = new ConnectionManager();
            } catch (IllegalArgumentException e) {
                throw new IOException(
                        (HostPorts.read().isEmpty() ? "There is no RDMA device on this host, and " : "")
                                + ConnectionManager.LIBRARY
                                + " is not installed. Debian has it in librdmacm1, and drivers in ibverbs-providers.",
                        e);
            }
        }
        return manager;
    }

    @Override
    public RdmaEventChannel createEventChannel() throws IOException {
        try {
            return new ConnectionChannel(manager(), manager().createEventChannel());
        } catch (VerbsException e) {
            throw Failures.noChannel(e);
        }
    }

    @Override
    public RdmaCmId createId(RdmaEventChannel channel, short portSpace) throws IOException {
        return ours(channel).newConnection(portSpace);
    }

    @Override
    public @Nullable RdmaCmEvent getCmEvent(RdmaEventChannel channel, int timeoutMillis) throws IOException {
        return ours(channel).nextEvent(timeoutMillis);
    }

    /** Each event is acknowledged as it is taken, since programs forget to and destroying the id would then wait. */
    @Override
    public int ackCmEvent(RdmaCmEvent event) {
        return 0;
    }

    @Override
    public int destroyEventChannel(RdmaEventChannel channel) throws IOException {
        ours(channel).destroy();
        return 0;
    }

    @Override
    public IbvQP createQP(RdmaCmId id, IbvPd domain, IbvQPInitAttr attributes) throws IOException {
        return ours(id).newQueuePair(Failures.ours(Domain.class, domain, "protection domain"), attributes);
    }

    @Override
    public void bindAddr(RdmaCmId id, SocketAddress local) throws IOException {
        ours(id).bindTo(resolved(local));
    }

    @Override
    public void listen(RdmaCmId id, int backlog) throws IOException {
        ours(id).startListening(backlog);
    }

    /** DiSNI ignores the source, so programs pass anything there. */
    @Override
    public void resolveAddr(RdmaCmId id, @Nullable SocketAddress source, SocketAddress peer, int timeoutMillis)
            throws IOException {
        ours(id).findDevice(resolved(peer), timeoutMillis);
    }

    @Override
    public void resolveRoute(RdmaCmId id, int timeoutMillis) throws IOException {
        ours(id).findRoute(timeoutMillis);
    }

    @Override
    public void connect(RdmaCmId id, RdmaConnParam terms) throws IOException {
        ours(id).request(terms);
    }

    @Override
    public void accept(RdmaCmId id, RdmaConnParam terms) throws IOException {
        ours(id).reply(terms);
    }

    @Override
    public int disconnect(RdmaCmId id) throws IOException {
        return ours(id).hangUp() ? 0 : -1;
    }

    @Override
    public SocketAddress getSrcAddr(RdmaCmId id) throws IOException {
        return ours(id).localAddress();
    }

    @Override
    public SocketAddress getDstAddr(RdmaCmId id) throws IOException {
        return ours(id).peerAddress();
    }

    @Override
    public int destroyQP(RdmaCmId id) throws IOException {
        ours(id).destroyQueuePair();
        return 0;
    }

    @Override
    public int destroyCmId(RdmaCmId id) throws IOException {
        ours(id).destroy();
        return 0;
    }

    @Override
    public int destroyEp(RdmaCmId id) throws IOException {
        return destroyCmId(id);
    }

    private static ConnectionChannel ours(RdmaEventChannel channel) throws IOException {
        return Failures.ours(ConnectionChannel.class, channel, "event channel");
    }

    private static DisniCmId ours(RdmaCmId id) throws IOException {
        return Failures.ours(DisniCmId.class, id, "connection id");
    }

    private static InetSocketAddress resolved(@Nullable SocketAddress given) throws IOException {
        if (!(given instanceof InetSocketAddress address)) {
            throw new IOException("The address must be an InetSocketAddress, not " + given + ".");
        }
        if (address.isUnresolved()) {
            throw new UnknownHostException("The host " + address.getHostString() + " has no known address.");
        }
        if (address.getAddress().isLoopbackAddress() && !HostPorts.read().carryLoopback()) {
            throw Failures.notOnADevice(address, null);
        }
        return address;
    }
}
