package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_ACTIVE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_DOWN;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.connect.Subnet;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.PortSite;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Ranks the ports that a rank may use, and picks the address and partition of each. Leaves nothing open. */
final class PortFinder {
    private static final int FULL_MEMBER = 0x8000;
    private static final int PARTITION = 0x7fff;
    private static final int BEST_GID = 7;
    private static final int MOST_GIDS = 256;

    /** What UCX takes, and so what sites make lossless: DSCP 26, with ECN. */
    private static final int USUAL_ROCE_CLASS = 106;

    /** Any card beats the kernel's emulation, and a host with both kinds at one rate has its InfiniBand for MPI. */
    private static final Comparator<LocalPort> BEST_FIRST = Comparator.comparing(LocalPort::isEmulated)
            .thenComparingLong(port -> -port.site().megabits())
            .thenComparing(port -> port.state().ethernet())
            .thenComparing(port -> port.name().device());

    private final Verbs verbs;
    private final List<PortName> included;
    private final List<Subnet> subnets;
    private final int wantedGidIndex;
    private final int wantedPkey;
    private final int wantedTrafficClass;
    private final List<String> objections = new ArrayList<>();

    PortFinder(Verbs verbs, Params params) {
        this.verbs = verbs;
        included = params.get(RdmaParams.IF_INCLUDE);
        subnets = params.get(RdmaParams.IPADDR_INCLUDE);
        wantedGidIndex = params.get(RdmaParams.GID_INDEX);
        wantedPkey = partition(params.get(RdmaParams.PKEY));
        wantedTrafficClass = params.get(RdmaParams.TRAFFIC_CLASS);
    }

    /** {@return the usable ports, best first for the rank with this place among its host's} */
    List<LocalPort> find(int localRank) throws TransportUnavailableException {
        List<String> devices = deviceNames();
        List<LocalPort> usable = new ArrayList<>();
        if (included.isEmpty()) {
            for (String device : devices) {
                examine(new PortName(device, PortName.ANY), usable);
            }
            usable.sort(BEST_FIRST);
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
        return spread(usable.stream().distinct().toList(), localRank);
    }

    /** Among ports of one grade the nearest come first, and a host's ranks take turns to be first on those equally near. */
    private static List<LocalPort> spread(List<LocalPort> ports, int localRank) {
        Map<LocalPort.Grade, Map<Integer, List<LocalPort>>> grades = new LinkedHashMap<>();
        for (LocalPort port : ports) {
            grades.computeIfAbsent(port.grade(), _ -> new TreeMap<>())
                    .computeIfAbsent(port.site().distance(), _ -> new ArrayList<>())
                    .add(port);
        }
        List<LocalPort> ranked = new ArrayList<>();
        for (Map<Integer, List<LocalPort>> byDistance : grades.values()) {
            for (List<LocalPort> equal : byDistance.values()) {
                // Ranks that are dealt to two sockets in turn are all even on one, and all odd on the other.
                Collections.rotate(equal, -(localRank + (byDistance.size() > 1 ? localRank / equal.size() : 0)));
                ranked.addAll(equal);
            }
        }
        return ranked;
    }

    List<String> deviceNames() throws TransportUnavailableException {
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
            if (wanted.number() > attributes.ports()) {
                objections.add("there is no " + wanted + ", as the device's last port is " + attributes.ports());
            }
            for (int number = 1; number <= attributes.ports(); number++) {
                if (wanted.number() == PortName.ANY || wanted.number() == number) {
                    try {
                        usable.add(examinePort(device, attributes, new PortName(wanted.device(), number)));
                    } catch (TransportUnavailableException e) {
                        objections.add(String.valueOf(e.getMessage()));
                    }
                }
            }
        } catch (VerbsException e) {
            objections.add(wanted.device() + ": " + e.getMessage());
        }
    }

    /** {@return how a rank would use this port} If it could not, the exception says why and what to do. */
    LocalPort examinePort(Device device, Device.Attributes attributes, PortName name)
            throws VerbsException, TransportUnavailableException {
        if (!attributes.infinibandTransport()) {
            throw objection(name, "is neither InfiniBand nor RoCE (iWARP and EFA devices are used through TCP)");
        }
        Device.Port port = device.port(name.number());
        if (port.state() != IBV_PORT_ACTIVE) {
            throw objection(
                    name,
                    port.state() == IBV_PORT_DOWN || port.ethernet()
                            ? "is down (check its cable and network interface)"
                            : "is not active (check that a subnet manager is running)");
        }
        PortSite site = device.site(name.number());
        if (site.management()
                && included.stream().noneMatch(each -> each.device().equals(name.device()))) {
            throw objection(
                    name, "is for managing switches (name it in " + RdmaParams.IF_INCLUDE.name() + " to use it)");
        }
        boolean automatic = wantedGidIndex == RdmaParams.AUTOMATIC;
        int gidIndex = automatic ? bestGid(device, name.number(), port) : wantedGidIndex;
        Gid gid = gidIndex < port.gidTableLength() ? device.gid(name.number(), gidIndex) : null;
        if (gid == null) {
            throw objection(
                    name,
                    automatic
                            ? "has no GID (give its network interface an IP address)"
                            : "has no GID at " + RdmaParams.GID_INDEX.name() + " " + gidIndex);
        }
        if (port.ethernet() && !isIncluded(gid)) {
            throw objection(
                    name,
                    (automatic ? "has no address" : "has " + gid + " at index " + gidIndex + ", which is not") + " in "
                            + RdmaParams.IPADDR_INCLUDE.name() + " " + subnets);
        }
        int pkeyIndex = port.ethernet() ? 0 : bestPkey(device, name.number(), port);
        if (pkeyIndex < 0) {
            throw objection(
                    name,
                    wantedPkey == 0
                            ? "is not in any partition (ask for one in the subnet manager's settings)"
                            : "is not in the partition " + RdmaParams.PKEY.name() + " 0x"
                                    + Integer.toHexString(wantedPkey));
        }
        int pkey = port.ethernet() ? 0 : device.pkey(name.number(), pkeyIndex);
        int prefixBits = port.ethernet() ? device.prefixBits(gid) : 0;
        return new LocalPort(
                name,
                attributes,
                port,
                site,
                gidIndex,
                gid,
                prefixBits,
                pkeyIndex,
                pkey,
                trafficClass(port, gid, site));
    }

    private int trafficClass(Device.Port port, Gid gid, PortSite site) {
        if (wantedTrafficClass != RdmaParams.AUTOMATIC) {
            return wantedTrafficClass;
        }
        if (!port.ethernet() || !gid.routable()) {
            return 0;
        }
        return site.trafficClass() == PortSite.NOT_SAID ? USUAL_ROCE_CLASS : site.trafficClass();
    }

    private static TransportUnavailableException objection(PortName name, String text) {
        return TransportUnavailableException.broken(name + " " + text);
    }

    /** {@return how many of a port's GIDs a queue pair can name} */
    static int gidsOf(Device.Port port) {
        return Math.min(port.gidTableLength(), MOST_GIDS);
    }

    /** A RoCE table has holes, and an entry for each version of each address; the order differs between hosts. */
    private int bestGid(Device device, int number, Device.Port port) {
        int bestIndex = 0;
        int bestMerit = -1;
        int searched = port.ethernet() ? gidsOf(port) : 0;
        for (int index = 0; index < searched && bestMerit < BEST_GID; index++) {
            Gid gid = device.gid(number, index);
            int merit = gid == null || !isIncluded(gid) ? -1 : merit(gid);
            if (merit > bestMerit) {
                bestMerit = merit;
                bestIndex = index;
            }
        }
        return bestIndex;
    }

    /** Version 2 before 1; then an address that routers pass before a link-local one; then IPv4 before IPv6. */
    private static int merit(Gid gid) {
        return (gid.routable() ? 4 : 0) + (gid.address().isLinkLocalAddress() ? 0 : 2) + (gid.isIpv4() ? 1 : 0);
    }

    private boolean isIncluded(Gid gid) {
        return subnets.isEmpty() || subnets.stream().anyMatch(subnet -> subnet.contains(gid.address()));
    }

    static int partition(int pkey) {
        return pkey & PARTITION;
    }

    static boolean isFullMember(int pkey) {
        return (pkey & FULL_MEMBER) != 0;
    }

    /** Two limited members cannot talk to each other, so a full membership comes first. */
    private int bestPkey(Device device, int number, Device.Port port) throws VerbsException {
        int limited = -1;
        for (int index = 0; index < port.pkeyTableLength(); index++) {
            int pkey = device.pkey(number, index);
            int partition = partition(pkey);
            if (partition != 0 && (wantedPkey == 0 || partition == wantedPkey)) {
                if (isFullMember(pkey)) {
                    return index;
                }
                limited = limited < 0 ? index : limited;
            }
        }
        return limited;
    }
}
