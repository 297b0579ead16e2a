package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;

/** The port that a rank uses, with the entries that it picked from the port's tables. */
record LocalPort(
        PortName name, Device.Attributes device, Device.Port state, int gidIndex, Gid gid, int pkeyIndex, int pkey) {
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
