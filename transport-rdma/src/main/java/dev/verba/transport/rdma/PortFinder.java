package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_ACTIVE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_DOWN;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Picks the device, port, address and partition that a rank will use. Leaves nothing open. */
final class PortFinder {
    private static final int FULL_MEMBER = 0x8000;
    private static final int PARTITION = 0x7fff;
    private static final int BEST_GID = 5;

    private final Verbs verbs;
    private final List<PortName> included;
    private final int wantedGidIndex;
    private final int wantedPkey;
    private final List<String> objections = new ArrayList<>();

    PortFinder(Verbs verbs, Params params) {
        this.verbs = verbs;
        included = params.get(RdmaParams.IF_INCLUDE);
        wantedGidIndex = params.get(RdmaParams.GID_INDEX);
        wantedPkey = params.get(RdmaParams.PKEY) & PARTITION;
    }

    LocalPort find() throws TransportUnavailableException {
        List<String> devices = deviceNames();
        List<LocalPort> usable = new ArrayList<>();
        if (included.isEmpty()) {
            for (String device : devices) {
                examine(new PortName(device, PortName.ANY), usable);
            }
            usable.sort(Comparator.comparingInt(PortFinder::drawbacks));
        }
        for (PortName name : included) {
            if (devices.contains(name.device())) {
                examine(name, usable);
            } else {
                objections.add(RdmaParams.IF_INCLUDE.name() + " names " + name + ", but this host has only "
                        + String.join(", ", devices));
            }
        }
        if (usable.isEmpty()) {
            throw TransportUnavailableException.broken("no RDMA port can be used: " + String.join("; ", objections));
        }
        return usable.getFirst();
    }

    /** A host with both kinds of port has its InfiniBand for MPI, and any card beats the kernel's emulation. */
    private static int drawbacks(LocalPort port) {
        return port.name().device().startsWith("rxe") ? 2 : port.state().ethernet() ? 1 : 0;
    }

    private List<String> deviceNames() throws TransportUnavailableException {
        List<String> devices;
        try {
            devices = verbs.deviceNames();
        } catch (VerbsException e) {
            throw TransportUnavailableException.absent(e.getMessage() + "; check that the module ib_uverbs is loaded");
        }
        if (devices.isEmpty()) {
            throw TransportUnavailableException.absent("libibverbs finds no RDMA device; if this host has one, install"
                    + " its provider (on Debian, ibverbs-providers) and check that /dev/infiniband exists");
        }
        return devices;
    }

    private void examine(PortName wanted, List<LocalPort> usable) {
        try (Device device = verbs.open(wanted.device())) {
            Device.Attributes attributes = device.attributes();
            if (!attributes.infinibandTransport()) {
                objections.add(wanted.device() + " is neither InfiniBand nor RoCE");
            } else if (wanted.number() > attributes.ports()) {
                objections.add("there is no " + wanted + ", as the device's last port is " + attributes.ports());
            } else {
                for (int number = 1; number <= attributes.ports(); number++) {
                    if (wanted.number() == PortName.ANY || wanted.number() == number) {
                        examinePort(device, attributes, new PortName(wanted.device(), number), usable);
                    }
                }
            }
        } catch (VerbsException e) {
            objections.add(wanted.device() + ": " + e.getMessage());
        }
    }

    private void examinePort(Device device, Device.Attributes attributes, PortName name, List<LocalPort> usable)
            throws VerbsException {
        Device.Port port = device.port(name.number());
        if (port.state() != IBV_PORT_ACTIVE) {
            objections.add(name
                    + (port.state() == IBV_PORT_DOWN || port.ethernet()
                            ? " is down (check its cable and network interface)"
                            : " is not active (check that a subnet manager is running)"));
            return;
        }
        int gidIndex = wantedGidIndex != RdmaParams.AUTOMATIC ? wantedGidIndex : bestGid(device, name.number(), port);
        Gid gid = gidIndex < port.gidTableLength() ? device.gid(name.number(), gidIndex) : null;
        if (gid == null) {
            objections.add(name
                    + (wantedGidIndex == RdmaParams.AUTOMATIC
                            ? " has no GID (give its network interface an IP address)"
                            : " has no GID at " + RdmaParams.GID_INDEX.name() + " " + gidIndex));
            return;
        }
        int pkeyIndex = port.ethernet() ? 0 : bestPkey(device, name.number(), port);
        if (pkeyIndex < 0) {
            objections.add(name + " is not in "
                    + (wantedPkey == 0
                            ? "any partition"
                            : "the partition " + RdmaParams.PKEY.name() + " 0x" + Integer.toHexString(wantedPkey)));
            return;
        }
        int pkey = port.ethernet() ? 0 : device.pkey(name.number(), pkeyIndex);
        usable.add(new LocalPort(name, attributes, port, gidIndex, gid, pkeyIndex, pkey));
    }

    /** A RoCE table has holes, and an entry for each version of each address; the order differs between hosts. */
    private static int bestGid(Device device, int number, Device.Port port) {
        int bestIndex = 0;
        int bestMerit = -1;
        int searched = port.ethernet() ? Math.min(port.gidTableLength(), 256) : 0;
        for (int index = 0; index < searched && bestMerit < BEST_GID; index++) {
            Gid gid = device.gid(number, index);
            int merit = gid == null ? -1 : (gid.routable() ? 3 : 0) + (gid.isIpv4() ? 2 : gid.isLinkLocal() ? 0 : 1);
            if (merit > bestMerit) {
                bestMerit = merit;
                bestIndex = index;
            }
        }
        return bestIndex;
    }

    /** Two limited members cannot talk to each other, so a full membership comes first. */
    private int bestPkey(Device device, int number, Device.Port port) throws VerbsException {
        int limited = -1;
        for (int index = 0; index < port.pkeyTableLength(); index++) {
            int pkey = device.pkey(number, index);
            int partition = pkey & PARTITION;
            if (partition != 0 && (wantedPkey == 0 || partition == wantedPkey)) {
                if ((pkey & FULL_MEMBER) != 0) {
                    return index;
                }
                limited = limited < 0 ? index : limited;
            }
        }
        return limited;
    }
}
