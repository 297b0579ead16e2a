package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.PortSite;

/** A port that a rank can use, with the entries that it picked from the port's tables. */
record LocalPort(
        PortName name,
        Device.Attributes device,
        Device.Port state,
        PortSite site,
        int gidIndex,
        Gid gid,
        int prefixBits,
        int pkeyIndex,
        int pkey,
        int trafficClass) {
    /** What ports have in common if only their place in the host tells them apart. */
    record Grade(boolean emulated, boolean ethernet, long megabits) {}

    boolean isEmulated() {
        return name.device().startsWith("rxe");
    }

    Grade grade() {
        return new Grade(isEmulated(), state.ethernet(), site.megabits());
    }

    String describe() {
        return name + ", " + describeAddress(state.ethernet(), state.lid(), gid, pkey) + ", GID index " + gidIndex
                + ", MTU " + state.mtuBytes();
    }

    static String describeRoce(Gid gid) {
        return "RoCE v" + (gid.routable() ? 2 : 1) + " " + gid;
    }

    static String describeAddress(boolean ethernet, int lid, Gid gid, int pkey) {
        return ethernet ? describeRoce(gid) : "InfiniBand LID " + lid + " P_Key 0x" + Integer.toHexString(pkey);
    }
}
