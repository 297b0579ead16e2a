package dev.verba.disni;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** This host's RDMA ports as the kernel lists them, which it does even if the libraries cannot open them. */
record HostPorts(List<Port> ports) {
    /** @param network the name of its Ethernet interface; empty for InfiniBand */
    record Port(String device, boolean infiniband, String network) {}

    static HostPorts read() {
        List<Port> ports = new ArrayList<>();
        for (File device : children(new File("/sys/class/infiniband"))) {
            for (File port : children(new File(device, "ports"))) {
                ports.add(new Port(
                        device.getName(),
                        text(port, "link_layer").equals("InfiniBand"),
                        text(port, "gid_attrs/ndevs/0")));
            }
        }
        return new HostPorts(ports);
    }

    boolean isEmpty() {
        return ports.isEmpty();
    }

    /** The kernel takes a loopback address on any device, but over Ethernet nothing comes of it. */
    boolean carryLoopback() {
        return ports.stream()
                .anyMatch(port -> port.infiniband() || port.network().equals("lo"));
    }

    String describe() {
        return ports.stream().map(HostPorts::describe).collect(Collectors.joining("; ", "Its devices are: ", "."));
    }

    private static String describe(Port port) {
        if (port.infiniband()) {
            return port.device() + ", at the address of its IPoIB interface";
        }
        try {
            NetworkInterface network = NetworkInterface.getByName(port.network());
            return network == null
                    ? port.device()
                    : network.inetAddresses()
                            .map(InetAddress::getHostAddress)
                            .collect(Collectors.joining(", ", port.device() + " on " + port.network() + " (", ")"));
        } catch (SocketException e) {
            return port.device() + " on " + port.network();
        }
    }

    private static File[] children(File folder) {
        return Objects.requireNonNullElse(folder.listFiles(), new File[0]);
    }

    private static String text(File port, String name) {
        try {
            return Files.readString(port.toPath().resolve(name)).strip();
        } catch (IOException e) {
            return ""; // Reading an attribute that does not apply fails.
        }
    }
}
