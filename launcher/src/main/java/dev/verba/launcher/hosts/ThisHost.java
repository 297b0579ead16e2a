package dev.verba.launcher.hosts;

import dev.verba.engine.bootstrap.HostName;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.HashMap;
import java.util.Map;

/** Knows the many names of the host that this process runs on. */
public final class ThisHost {
    /** Debian gives the host's own name this address, which no interface has. */
    private static final String OWN_NAME_ADDRESS = "127.0.1.1";

    private final String name;
    private final boolean looksUp;
    private final Map<String, Boolean> answers = new HashMap<>();

    /** With {@code looksUp}, any name with one of this host's addresses counts too. */
    public ThisHost(String name, boolean looksUp) {
        this.name = name;
        this.looksUp = looksUp;
    }

    /** Slurm's names for its nodes need not be in any name service. */
    public static ThisHost of(Map<String, String> environment) {
        return SlurmAllocation.surrounds(environment)
                ? new ThisHost(environment.getOrDefault("SLURMD_NODENAME", kernelName()), false)
                : new ThisHost(kernelName(), true);
    }

    private static String kernelName() {
        try {
            return HostName.read();
        } catch (IOException e) {
            return "localhost";
        }
    }

    public String name() {
        return name;
    }

    /** {@return whether ranks on this host, as {@link #unify} gave it, start without a login} */
    public boolean is(Host host) {
        return host.name().equals(name) && host.user().isEmpty();
    }

    /** {@return the host under our one name for this host, if it is this host and needs no other user} */
    Host unify(Host host) {
        boolean sameUser = host.user().isEmpty() || host.user().equals(System.getProperty("user.name"));
        return sameUser && answers.computeIfAbsent(host.key(), this::isCalled)
                ? new Host(name, "", "", host.binding(), host.slots(), host.maxSlots())
                : host;
    }

    /** {@return whether the host's name is, or stands for, a loopback address} */
    public static boolean isLoopback(Host host) {
        try {
            return InetAddress.getByName(host.name()).isLoopbackAddress();
        } catch (IOException e) {
            return false;
        }
    }

    private boolean isCalled(String other) {
        return other.equals("localhost")
                || other.equalsIgnoreCase(name)
                || other.equalsIgnoreCase(name.split("\\.", 2)[0])
                || (looksUp && hasAddressOf(other));
    }

    private static boolean hasAddressOf(String other) {
        try {
            for (InetAddress address : InetAddress.getAllByName(other)) {
                if (address.getHostAddress().equals(OWN_NAME_ADDRESS)
                        || NetworkInterface.getByInetAddress(address) != null) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            return false; // It may be a name that only ssh knows.
        }
    }
}
