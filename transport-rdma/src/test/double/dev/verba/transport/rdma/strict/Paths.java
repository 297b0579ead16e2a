package dev.verba.transport.rdma.strict;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_ACTIVE;

import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.QueuePairChange.GlobalRoute;
import dev.verba.transport.rdma.verbs.QueuePairChange.Route;

/** Decides whether a packet from one connected queue pair is accepted by another. */
final class Paths {
    private static final int FULL_MEMBER = 0x8000;

    private Paths() {}

    static boolean leadsTo(StrictQueuePair from, StrictQueuePair to) {
        if (to.receiving == null || to.receiving.peerNumber() != from.number()) {
            return false;
        }
        Adapter source = from.domain.adapter;
        Adapter target = to.domain.adapter;
        Route route = from.receiving.route();
        GlobalRoute global = route.global();
        Gid sourceGid = source.gids.get(global == null ? 0 : global.gidIndex());
        if (source.network != target.network
                || source.profile.ethernet != target.profile.ethernet
                || source.state != IBV_PORT_ACTIVE
                || target.state != IBV_PORT_ACTIVE) {
            return false;
        }
        if (global != null
                && (global.hopLimit() < 2 || target.gids.stream().noneMatch(gid -> same(gid, global.peerGid())))) {
            return false;
        }
        if (source.profile.ethernet) {
            // The network is routed, and has IPv4 addresses only.
            return sourceGid.routable()
                    && sourceGid.isIpv4()
                    && global.peerGid().isIpv4();
        }
        // A router takes packets for the LID in a site-local GID's third group. A port's own LID holds in its subnet
        // alone.
        long targetPrefix = target.gids.getFirst().subnetPrefix();
        boolean routed = ((sourceGid.subnetPrefix() ^ targetPrefix) & ~0xffff0000L) != 0;
        long lid = routed ? targetPrefix >>> 16 & 0xffff : target.lid;
        boolean needsGlobal = source.needsGlobalRoute || target.needsGlobalRoute || routed;
        int ours = source.pkeys.get(from.initial.pkeyIndex());
        int theirs = target.pkeys.get(to.initial.pkeyIndex());
        return route.peerLid() == lid
                && lid != 0
                && (global != null || !needsGlobal)
                && (ours | FULL_MEMBER) == (theirs | FULL_MEMBER)
                && ((ours | theirs) & FULL_MEMBER) != 0;
    }

    /** {@return whether a RoCE port finds the next hop} Addresses reach their own kind, and IPv4 its own /16. */
    static boolean resolves(Adapter source, GlobalRoute route) {
        Gid from = source.gids.get(route.gidIndex());
        Gid to = route.peerGid();
        return from.isIpv4() == to.isIpv4() && (!from.isIpv4() || (from.interfaceId() ^ to.interfaceId()) >>> 16 == 0);
    }

    static boolean isLossless(Route route, Fabric fabric) {
        return (fabric.losslessLevel < 0 || route.serviceLevel() == fabric.losslessLevel)
                && (fabric.losslessClass < 0
                        || route.global() == null
                        || route.global().trafficClass() == fabric.losslessClass);
    }

    private static boolean same(Gid one, Gid other) {
        return one != null && one.subnetPrefix() == other.subnetPrefix() && one.interfaceId() == other.interfaceId();
    }
}
