package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Settles a program's hosts. Each of the allocation, the hostfile and the list, if given, narrows the one before. */
public final class HostChoice {
    private static final int MAX_NAMES_SHOWN = 8;

    private HostChoice() {}

    /** {@return each host once} With no source at all, that is this host. */
    public static List<Host> of(List<Host> allocation, List<Host> hostfile, List<Host> list, ThisHost here) {
        List<Host> hosts = unified(allocation, here);
        hosts = narrow(hosts, "Slurm allocation", unified(hostfile, here));
        hosts = narrow(hosts, hostfile.isEmpty() ? "Slurm allocation" : "hostfile", unified(list, here));
        return hosts.isEmpty() ? List.of(new Host(here.name(), Host.CORES)) : hosts;
    }

    private static List<Host> unified(List<Host> mentions, ThisHost here) {
        List<Host> hosts = new ArrayList<>();
        for (Host mention : mentions) {
            hosts.add(here.unify(mention));
        }
        return Host.merge(hosts);
    }

    private static List<Host> narrow(List<Host> outer, String outerName, List<Host> inner) {
        if (outer.isEmpty() || inner.isEmpty()) {
            return outer.isEmpty() ? inner : outer;
        }
        Map<String, Host> byName = new HashMap<>();
        outer.forEach(host -> byName.put(host.key(), host));
        List<Host> hosts = new ArrayList<>();
        for (Host wanted : inner) {
            // Slurm knows its nodes by their short names, and scripts often make hostfiles of the long ones.
            Host known =
                    byName.getOrDefault(wanted.key(), byName.get(wanted.key().split("\\.", 2)[0]));
            if (known == null) {
                throw new HostException("The host " + wanted.name() + " is not in the " + outerName + ", which has "
                        + outer.stream().limit(MAX_NAMES_SHOWN).map(Host::name).collect(Collectors.joining(", "))
                        + (outer.size() > MAX_NAMES_SHOWN ? " and more." : "."));
            }
            hosts.add(new Host(
                    known.name(),
                    wanted.user().isEmpty() ? known.user() : wanted.user(),
                    wanted.slots() == Host.CORES ? known.slots() : wanted.slots(),
                    Math.min(known.maxSlots(), wanted.maxSlots())));
        }
        return Host.merge(hosts);
    }
}
