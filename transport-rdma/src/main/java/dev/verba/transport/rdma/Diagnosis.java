package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_ACTIVE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_PORT_DOWN;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.Gid;
import dev.verba.transport.rdma.verbs.PortSite;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes every device, port and address of this host for a person, and says what to do about each fault. */
final class Diagnosis {
    private static final String DEVICE = "";
    private static final String PORT = "  ";
    private static final String ENTRY = "    ";

    private final Params params;
    private final List<String> lines = new ArrayList<>();

    private Diagnosis(Params params) {
        this.params = params;
    }

    static List<String> of(Verbs verbs, Params params) {
        Diagnosis diagnosis = new Diagnosis(params);
        try {
            diagnosis.devices(verbs);
        } catch (TransportUnavailableException e) {
            diagnosis.problem(DEVICE, e.getMessage());
        }
        diagnosis.lockedMemory(verbs.lockedMemoryLimit());
        return diagnosis.lines;
    }

    static List<String> withoutVerbs(TransportUnavailableException why, long lockedMemoryLimit, Params params) {
        Diagnosis diagnosis = new Diagnosis(params);
        diagnosis.lines.add("No ports: " + why.getMessage());
        diagnosis.lines.add(
                PORT + "If lspci shows a card, load its driver and ib_uverbs (modprobe -a mlx5_ib ib_uverbs).");
        diagnosis.lines.add(
                PORT + "In a container, pass /dev/infiniband in. With no card, ranks use TCP between hosts.");
        diagnosis.lockedMemory(lockedMemoryLimit);
        return diagnosis.lines;
    }

    private void devices(Verbs verbs) throws TransportUnavailableException {
        PortFinder finder = new PortFinder(verbs, params);
        List<String> names = finder.deviceNames();
        List<LocalPort> ranked = rankedBy(finder);
        PortName chosen = ranked.isEmpty() ? null : ranked.getFirst().name();
        for (String name : names) {
            try (Device device = verbs.open(name)) {
                Device.Attributes attributes = device.attributes();
                lines.add(name + ": " + (attributes.maxSharedReceives() > 0 ? "a" : "no") + " shared receive queue, "
                        + attributes.readsServed() + " reads at a time, queues of " + attributes.maxQueueDepth());
                for (int number = 1; number <= attributes.ports(); number++) {
                    PortName port = new PortName(name, number);
                    port(finder, device, attributes, port, port.equals(chosen));
                }
                tryQueuePair(device);
            } catch (VerbsException e) {
                problem(DEVICE, name + ": " + e.getMessage() + "; check your access to /dev/infiniband/uverbs*");
            }
        }
        explainOrder(ranked);
    }

    private void explainOrder(List<LocalPort> ranked) {
        for (int place = 1; place < ranked.size(); place++) {
            LocalPort before = ranked.get(place - 1);
            LocalPort port = ranked.get(place);
            lines.add(port.name() + " comes after " + before.name() + ": " + whyAfter(before, port));
        }
    }

    private String whyAfter(LocalPort before, LocalPort port) {
        if (port.grade().equals(before.grade())) {
            return port.site().distance() > before.site().distance()
                    ? "it is further from this process's processors"
                    : "they are equal, so a host's ranks take turns to have each first";
        }
        if (!params.get(RdmaParams.IF_INCLUDE).isEmpty()) {
            return RdmaParams.IF_INCLUDE.name() + " says so";
        }
        if (port.isEmulated() != before.isEmulated()) {
            return "it is emulated";
        }
        return port.site().megabits() < before.site().megabits() ? "it is slower" : "InfiniBand goes before RoCE";
    }

    private static List<LocalPort> rankedBy(PortFinder finder) {
        try {
            return finder.find(0);
        } catch (TransportUnavailableException _) {
            return List.of(); // Each port's own lines say why.
        }
    }

    private void port(PortFinder finder, Device device, Device.Attributes attributes, PortName name, boolean chosen)
            throws VerbsException {
        Device.Port port = device.port(name.number());
        String state = switch (port.state()) {
            case IBV_PORT_ACTIVE -> "active";
            case IBV_PORT_DOWN -> "down";
            default -> "not yet active";
        };
        lines.add(PORT + "port " + name + ": " + state + ", "
                + (port.ethernet() ? "Ethernet" : "InfiniBand, LID " + port.lid()) + ", MTU " + port.mtuBytes()
                + ", largest message " + port.maxMessageBytes() + " bytes" + mark(chosen));
        PortSite site = device.site(name.number());
        lines.add(ENTRY + site.describe());
        if (site.management() && !chosen) {
            return;
        }
        LocalPort use;
        try {
            use = finder.examinePort(device, attributes, name);
        } catch (TransportUnavailableException e) {
            tables(device, name.number(), port, null);
            problem(ENTRY, e.getMessage());
            return;
        }
        tables(device, name.number(), port, chosen ? use : null);
        if (port.ethernet()) {
            lines.add(ENTRY + "traffic class " + use.trafficClass());
        }
        if (port.ethernet() && (!use.gid().routable() || use.gid().address().isLinkLocalAddress())) {
            problem(
                    ENTRY,
                    "GID " + use.gidIndex() + " passes no router; for RoCE v2 on a routed network, give the port's"
                            + " interface an IP address");
        } else if (!port.ethernet() && !PortFinder.isFullMember(use.pkey())) {
            problem(ENTRY, "a limited member of a partition reaches only full members; ask for full membership");
        }
    }

    private void tables(Device device, int number, Device.Port port, @Nullable LocalPort use) throws VerbsException {
        for (int index = 0; index < PortFinder.gidsOf(port); index++) {
            Gid gid = device.gid(number, index);
            if (gid != null) {
                lines.add(ENTRY + "GID " + index + ": " + (port.ethernet() ? LocalPort.describeRoce(gid) : gid)
                        + mark(use != null && use.gidIndex() == index));
            }
        }
        for (int index = 0; !port.ethernet() && index < port.pkeyTableLength(); index++) {
            int pkey = device.pkey(number, index);
            if (PortFinder.partition(pkey) != 0) {
                lines.add(ENTRY + "P_Key 0x" + Integer.toHexString(pkey) + ": "
                        + (PortFinder.isFullMember(pkey) ? "full" : "limited") + " member"
                        + mark(use != null && use.pkeyIndex() == index));
            }
        }
    }

    /** No attribute tells whether a device has reliable connections, or whether this user may pin its queues. */
    private void tryQueuePair(Device device) {
        try (ProtectionDomain domain = device.allocateDomain();
                CompletionQueue completions = device.createCompletionQueue(2)) {
            domain.createQueuePair(completions, null, 1, 1, 0).close();
        } catch (VerbsException e) {
            problem(
                    PORT,
                    "no reliable connection can be made: " + e.getMessage() + "; "
                            + (e.mayBeLockedMemoryLimit()
                                    ? "see the locked memory below"
                                    : "name another device in " + RdmaParams.IF_INCLUDE.name() + ", or use TCP"));
        }
    }

    private void lockedMemory(long limitBytes) {
        lines.add("memlock (ulimit -l): " + MemoryBudget.describe(limitBytes));
        try {
            MemoryBudget budget = MemoryBudget.within(limitBytes, params);
            if (budget.userBytes() < params.get(RdmaParams.CACHE_SIZE)) {
                problem(
                        PORT,
                        "over RDMA, messages above " + budget.userBytes() / 1024 + " KiB are copied, which is slower; "
                                + MemoryBudget.REMEDY);
            }
        } catch (TransportUnavailableException e) {
            problem(PORT, e.getMessage());
        }
    }

    private static String mark(boolean chosen) {
        return chosen ? " (chosen)" : "";
    }

    private void problem(String indent, @Nullable String text) {
        lines.add(indent + "Problem: " + text);
    }
}
