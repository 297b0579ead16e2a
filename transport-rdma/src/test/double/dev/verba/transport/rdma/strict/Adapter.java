package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_ACTIVE;

import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.PortSite;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;

/** One card with one port. A test changes its fields before a transport opens it. */
public final class Adapter {
    public final List<Gid> gids = new ArrayList<>();
    public List<Integer> pkeys;
    public int state = IBV_PORT_ACTIVE;
    public int mtuBytes;
    public int inlineBytes;
    public long maxMessageBytes;
    public boolean hasReliableConnections = true;
    public boolean needsGlobalRoute;
    public Device.Attributes attributes;
    public PortSite site = new PortSite(100_000, PortSite.NOT_SAID, PortSite.LOCAL, false, PortSite.NOT_SAID);

    /** Ports reach only those with the same number here, however healthy they look. */
    public volatile int network;

    /** So many of the next look-ups of a peer's Ethernet address time out. */
    public int lookUpsToLose;

    /** All that has gone out of the port, whichever end asked for it. */
    public volatile long bytesSent;

    /** How often a send to this port has found no receive, and for how long senders have paused for that by the {@link Clock}. */
    public long receiverNotReady;

    public long stalledNanos;

    /** Give several adapters the same to make them one card of one machine. */
    public Chip chip = new Chip();

    final Host host;
    final Profile profile;
    final int lid;
    long rnrNaks;
    final Queue<Device.Event> events = new ArrayDeque<>();

    Adapter(Host host, Profile profile) {
        this.host = host;
        this.profile = profile;
        int number = host.fabric.nextNumber();
        mtuBytes = profile.mtuBytes;
        inlineBytes = profile.inlineBytes;
        maxMessageBytes = profile.maxMessageBytes;
        attributes = profile.attributes;
        lid = profile.ethernet ? 0 : number;
        long linkLocal = 0xfe80L << 48;
        if (profile.ethernet) {
            long ipv4 = 0xffffL << 32 | 0xc0000200L + number % 256;
            gids.addAll(List.of(new Gid(linkLocal, number, false), new Gid(linkLocal, number, true)));
            gids.addAll(Collections.nCopies(1 + number % 3, null)); // So the right index differs between hosts.
            gids.addAll(List.of(new Gid(0, ipv4, false), new Gid(0, ipv4, true)));
            pkeys = List.of(0xffff);
        } else {
            gids.add(new Gid(linkLocal, number, false));
            pkeys = List.of(0x7fff, 0, 0x8001);
        }
    }

    public Adapter at(int gigabits, int numaDistance) {
        site = new PortSite(1000L * gigabits, numaDistance / 20, numaDistance, false, PortSite.NOT_SAID);
        return this;
    }

    /** From now on nothing passes, and no event says so. */
    public void cutCable() {
        network = -host.fabric.nextNumber();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // The fabric's lock is held.
    void countSent(int bytes) {
        bytesSent += bytes;
    }

    public void removeSharedQueues() {
        attributes = new Device.Attributes(
                attributes.infinibandTransport(),
                attributes.ports(),
                attributes.maxQueueDepth(),
                attributes.maxCompletions(),
                0,
                attributes.readsServed(),
                attributes.readsStarted());
    }

    /** Gives the port's interface an address, with the two entries that a ConnectX makes for it, ahead of the rest. */
    public void addAddress(String ipv4) {
        long low = 0xffffL << 32
                | Integer.toUnsignedLong(
                        ByteBuffer.wrap(InetAddress.ofLiteral(ipv4).getAddress())
                                .getInt());
        gids.addAll(2, List.of(new Gid(0, low, false), new Gid(0, low, true)));
    }

    public void raise(int type, int subject, String description) {
        synchronized (host.fabric) {
            events.add(new Device.Event(type, subject, description));
        }
    }
}
