package dev.verba.engine.transport.connect;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** A list of network interfaces as users write it, by name and by subnet: {@code eth0,10.1.0.0/16}. */
public record InterfaceList(List<String> names, List<Subnet> subnets) {
    static InterfaceList parse(String text) {
        List<String> names = new ArrayList<>();
        List<Subnet> subnets = new ArrayList<>();
        for (String item : text.split("[,\\s]+", -1)) {
            if (item.contains("/")) {
                subnets.add(Subnet.parse(item));
            } else if (item.matches("[0-9]+(\\.[0-9]+){3}")) {
                subnets.add(Subnet.parse(item + "/32"));
            } else if (item.indexOf(':') != item.lastIndexOf(':')) { // One colon makes an alias, as in eth0:1.
                subnets.add(Subnet.parse(item + "/128"));
            } else if (!item.isEmpty()) {
                names.add(item);
            }
        }
        return new InterfaceList(List.copyOf(names), List.copyOf(subnets));
    }

    boolean isEmpty() {
        return names.isEmpty() && subnets.isEmpty();
    }

    boolean contains(String name, InetAddress address) {
        return names.stream().anyMatch(name::equalsIgnoreCase)
                || subnets.stream().anyMatch(subnet -> subnet.contains(address));
    }
}
