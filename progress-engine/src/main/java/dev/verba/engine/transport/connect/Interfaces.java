package dev.verba.engine.transport.connect;

import dev.verba.engine.os.Descriptors;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Picks the addresses by which other hosts reach this one. */
public final class Interfaces {
    private static final String ALLOWED = "interface names and subnets, such as eth0,10.1.0.0/16";
    private static final int MAX_ADDRESSES = 16;

    public static final Param<InterfaceList> INCLUDE = new Param<>(
            "btl_tcp_if_include",
            "",
            ALLOWED,
            "The only interfaces that carry TCP links and link set-up between hosts. A one-host job uses loopback.",
            InterfaceList::parse);
    public static final Param<InterfaceList> EXCLUDE = new Param<>(
            "btl_tcp_if_exclude",
            "",
            ALLOWED,
            "Interfaces that carry neither TCP links nor link set-up between hosts.",
            InterfaceList::parse);

    /** One address of an interface that is up. */
    public record Address(String interfaceName, Subnet subnet) {
        @Override
        public String toString() {
            return interfaceName + " " + subnet;
        }
    }

    private final Params params;
    private final InterfaceList include;
    private final InterfaceList exclude;

    /** Checks the parameters, without yet looking at the host. */
    public Interfaces(Params params) {
        this.params = params;
        include = params.get(INCLUDE);
        exclude = params.get(EXCLUDE);
        if (!include.isEmpty() && !exclude.isEmpty()) {
            throw new ParamException(INCLUDE.name() + " and " + EXCLUDE.name() + " are both set. Set only one.");
        }
    }

    Params params() {
        return params;
    }

    /** {@return the allowed addresses, IPv4 first} Loopback counts only if it is named or there is nothing else. */
    public List<Address> choose() throws TransportUnavailableException {
        try {
            return choose(ofThisHost());
        } catch (IOException e) {
            throw TransportUnavailableException.broken("cannot list the network interfaces: "
                    + Descriptors.explain(e).getMessage());
        }
    }

    List<Address> choose(List<Address> present) throws TransportUnavailableException {
        List<Address> allowed = present.stream()
                .filter(this::allows)
                .sorted(Comparator.comparing(each -> each.subnet().address() instanceof Inet6Address))
                .toList();
        if (allowed.isEmpty()) {
            throw TransportUnavailableException.broken(
                    present.isEmpty()
                            ? "no network interface is up"
                            : (include.isEmpty() ? EXCLUDE : INCLUDE).name() + " leaves none of " + present);
        }
        List<Address> outward = allowed.stream()
                .filter(each -> !each.subnet().address().isLoopbackAddress())
                .toList();
        return (outward.isEmpty() || !include.isEmpty() ? allowed : outward)
                .stream().limit(MAX_ADDRESSES).toList();
    }

    private boolean allows(Address each) {
        return include.isEmpty()
                ? !exclude.contains(each.interfaceName(), each.subnet().address())
                : include.contains(each.interfaceName(), each.subnet().address());
    }

    private static List<Address> ofThisHost() throws IOException {
        List<Address> present = new ArrayList<>();
        List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
        // The kernel's order has the cards before the bridges that containers add, of which there can be dozens.
        devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
        for (NetworkInterface device : devices) {
            for (InterfaceAddress each : device.getInterfaceAddresses()) {
                // An IPv6 link-local address means nothing without a scope, which differs from host to host.
                boolean needsScope = each.getAddress() instanceof Inet6Address six && six.isLinkLocalAddress();
                if (device.isUp() && !needsScope) {
                    InetAddress unscoped =
                            InetAddress.getByAddress(each.getAddress().getAddress());
                    present.add(new Address(device.getName(), new Subnet(unscoped, each.getNetworkPrefixLength())));
                }
            }
        }
        return present;
    }
}
