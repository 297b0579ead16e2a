package dev.verba.transport.rdma.verbs;

import dev.verba.engine.bootstrap.Processors;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what sysfs says of a device, in which any file may be missing or forbidden. */
final class SiteReader {
    private static final Pattern RATE = Pattern.compile("^([0-9]+(?:\\.[0-9]+)?) Gb/sec");
    private static final Pattern TRAFFIC_CLASS = Pattern.compile("Global tclass=([0-9]{1,3})");

    private final Path root;
    private final String name;
    private final Path device;

    /** The root holds {@code proc} and {@code sys}. */
    SiteReader(Path root, String name) {
        this.root = root;
        this.name = name;
        device = root.resolve("sys/class/infiniband").resolve(name);
    }

    PortSite read(int port) {
        Matcher rate = RATE.matcher(text(device.resolve("ports/" + port + "/rate")));
        Matcher trafficClass = TRAFFIC_CLASS.matcher(text(device.resolve("tc/" + port + "/traffic_class")));
        int node = numaNode();
        return new PortSite(
                rate.find() ? Math.round(1000 * Double.parseDouble(rate.group(1))) : 0,
                node,
                node == PortSite.NOT_SAID ? PortSite.LOCAL : distanceFrom(node),
                // Usually only root may read the card's product data. Such ports are then passed over for being slower.
                name.startsWith("smi") || text(device.resolve("device/vpd")).contains("SMDL=SW_MNG"),
                trafficClass.find() ? Integer.parseInt(trafficClass.group(1)) : PortSite.NOT_SAID);
    }

    /** {@return one of the driver's own counters, or 0 if it has no such} */
    long counter(int port, String counter) {
        String count = text(device.resolve("ports/" + port + "/hw_counters/" + counter));
        return count.isEmpty() ? 0 : Long.parseUnsignedLong(count);
    }

    /** SoftRoCE names only its interface, and a virtio interface hangs below its PCI device. */
    private int numaNode() {
        String parent = text(device.resolve("parent"));
        Path card = (parent.isEmpty() ? device : root.resolve("sys/class/net").resolve(parent)).resolve("device");
        String node = text(card.resolve("numa_node"));
        node = node.isEmpty() ? text(card.resolve("../numa_node")) : node;
        return node.isEmpty() ? PortSite.NOT_SAID : Integer.parseInt(node);
    }

    /** A node's file has one distance for each node that is online. */
    private int distanceFrom(int node) {
        Path nodes = root.resolve("sys/devices/system/node");
        String[] distances = text(nodes.resolve("node" + node + "/distance")).split(" ", -1);
        int least = Integer.MAX_VALUE;
        try {
            BitSet allowed = new Processors(root).allowed();
            int[] online = Processors.read(nodes.resolve("online"), new BitSet()).stream()
                    .toArray();
            for (int i = 0; online.length == distances.length && i < online.length; i++) {
                if (Processors.read(nodes.resolve("node" + online[i] + "/cpulist"), new BitSet())
                                .intersects(allowed)
                        && !distances[i].isEmpty()) {
                    least = Math.min(least, Integer.parseInt(distances[i]));
                }
            }
        } catch (IOException _) {
            // Then no port is further than another.
        }
        return least == Integer.MAX_VALUE ? PortSite.LOCAL : least;
    }

    private static String text(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1).strip();
        } catch (IOException _) {
            return "";
        }
    }
}
