package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Settles a program's hosts. Each of the allocation, the hostfile and the list, if given, narrows the one before. */
public final class HostChoice {
    private static final int MAX_NAMES_SHOWN = 8;

    private final ThisHost here;
    private final Source allocated;

    public HostChoice(Allocation allocation, ThisHost here) {
        this.here = here;
        this.allocated = new Source(allocation.title(), unified(allocation.hosts()), true);
    }

    /**
     * {@return the mentions of the hosts, in order} With no source at all, that is this host.
     *
     * @param busy the keys of the hosts that have ranks already, which Open MPI's {@code +e} passes over
     */
    public List<Host> of(HostRequest request, Set<String> busy) {
        Source hosts = allocated;
        if (!request.namesHosts() || hosts.mentions.isEmpty()) {
            hosts = hosts.narrowed("default hostfile", request.known(), busy, false);
        }
        hosts = hosts.narrowed("hostfile", request.hostfile(), busy, true);
        hosts = hosts.narrowed("list of hosts", request.list(), busy, true);
        List<Host> chosen = hosts.mentions.isEmpty() ? List.of(new Host(here.name(), Host.CORES)) : hosts.mentions;
        if (request.skipsThisHost()) {
            chosen = chosen.stream().filter(host -> !here.is(host)).toList();
            if (chosen.isEmpty()) {
                throw new HostException("--nolocal leaves the job no host. Name others than " + here.name() + ".");
            }
        }
        return chosen;
    }

    /** {@return each host of the widest source once} They make the universe, in which further ranks can be spawned. */
    public List<Host> universe(HostRequest request) {
        boolean inJob = !allocated.mentions.isEmpty();
        boolean byFile = !request.hostfile().isEmpty();
        return Host.merge(of(
                new HostRequest(
                        inJob ? List.of() : request.known(),
                        inJob ? List.of() : request.hostfile(),
                        inJob || byFile || request.list().stream().anyMatch(HostList::isRelative)
                                ? List.of()
                                : request.list(),
                        request.skipsThisHost()),
                Set.of()));
    }

    /** {@return the host that each of these names, which may be relative to the hosts of the request} */
    public List<Host> resolve(List<Host> names, HostRequest request) {
        boolean closed = request.namesHosts() || !allocated.mentions.isEmpty();
        List<Host> outer = closed || !request.known().isEmpty() ? of(request, Set.of()) : List.of();
        List<Host> hosts = new Source("job's hosts", outer, closed).narrowed("", names, Set.of(), true).mentions;
        if (request.skipsThisHost() && hosts.stream().anyMatch(here::is)) {
            throw new HostException("The rankfile names this host, " + here.name() + ", which --nolocal forbids.");
        }
        Map<String, Host> whole = Host.byKey(hosts);
        return hosts.stream().map(host -> whole.getOrDefault(host.key(), host)).toList();
    }

    private List<Host> unified(List<Host> mentions) {
        List<Host> hosts = new ArrayList<>();
        for (Host mention : mentions) {
            hosts.add(here.unify(mention));
        }
        return hosts;
    }

    private static String shortName(Host host) {
        return host.key().matches("[0-9.]+") ? host.key() : host.key().split("\\.", 2)[0];
    }

    private final class Source {
        private final String title;
        private final List<Host> mentions;

        /** Whether a host outside it is an error. */
        private final boolean closed;

        private final Map<String, Host> byKey;
        private final List<Host> distinct;
        private final Map<String, Host> byShortName = new HashMap<>();

        Source(String title, List<Host> mentions, boolean closed) {
            this.title = title;
            this.mentions = mentions;
            this.closed = closed && !mentions.isEmpty();
            this.byKey = Host.byKey(mentions);
            this.distinct = List.copyOf(byKey.values());
            for (Host host : distinct) {
                byShortName.putIfAbsent(shortName(host), host);
            }
        }

        Source narrowed(String innerTitle, List<Host> inner, Set<String> busy, boolean closes) {
            if (inner.isEmpty()) {
                return this;
            }
            List<Host> hosts = new ArrayList<>();
            Set<String> excluded = new HashSet<>();
            Set<String> named = new HashSet<>(busy);
            for (Host wanted : inner) {
                if (wanted.name().startsWith("^")) {
                    Host host = here.unify(new Host(wanted.name().substring(1), 1));
                    Host known = find(host);
                    excluded.add((known == null ? host : known).key());
                } else if (!wanted.name().startsWith("+e")) {
                    hosts.add(one(wanted));
                    named.add(hosts.getLast().key());
                } else {
                    hosts.addAll(empty(wanted, named));
                }
            }
            List<Host> left = new ArrayList<>(hosts.isEmpty() && !excluded.isEmpty() ? mentions : completed(hosts));
            left.removeIf(host -> excluded.contains(host.key()));
            if (left.isEmpty()) {
                throw new HostException("The " + innerTitle + " leaves the job no host.");
            }
            return new Source(innerTitle, left, closes || closed);
        }

        /** Adds what only this source says of each host. Its limit on ranks goes to its first mention, as they add up. */
        private List<Host> completed(List<Host> inner) {
            Map<String, Host> merged = Host.byKey(inner);
            Set<String> seen = new HashSet<>();
            List<Host> hosts = new ArrayList<>();
            for (Host mention : inner) {
                Host own = merged.getOrDefault(mention.key(), mention);
                Host whole = own.within(byKey.getOrDefault(mention.key(), own));
                int slots = own.equals(mention) ? whole.slots() : mention.slots() == Host.CORES ? 1 : mention.slots();
                int most = seen.add(mention.key()) ? whole.maxSlots() : 0;
                hosts.add(new Host(whole.name(), whole.user(), whole.port(), whole.binding(), slots, most));
            }
            return hosts;
        }

        private Host one(Host wanted) {
            if (wanted.name().startsWith("+n")) {
                int index = Integer.parseInt(wanted.name().substring(2));
                if (index >= distinct.size()) {
                    throw tooFew(wanted.name(), distinct.size());
                }
                return wanted.named(distinct.get(index).name());
            }
            Host host = here.unify(wanted);
            Host known = find(host);
            if (known == null && closed) {
                throw new HostException("The host " + wanted.name() + " is not in the " + title + ", which has "
                        + distinct.stream()
                                .limit(MAX_NAMES_SHOWN)
                                .map(Host::name)
                                .collect(Collectors.joining(", "))
                        + (distinct.size() > MAX_NAMES_SHOWN ? " and more." : "."));
            }
            return known == null ? host : host.named(known.name());
        }

        /** A scheduler may know a node by its short name and a script by its long one, or the other way round. */
        private @Nullable Host find(Host host) {
            Host known = byKey.getOrDefault(host.key(), closed ? byKey.get(shortName(host)) : null);
            return known != null || !closed ? known : byShortName.get(host.key());
        }

        /** {@code +e:2} is two hosts that have no rank and no mention yet, and {@code +e} is all of them. */
        private List<Host> empty(Host wanted, Set<String> named) {
            List<Host> hosts = new ArrayList<>();
            int count = wanted.name().equals("+e")
                    ? -1
                    : Integer.parseInt(wanted.name().substring(3));
            for (Host host : distinct) {
                if (hosts.size() != count && named.add(host.key())) {
                    hosts.add(wanted.named(host.name()));
                }
            }
            if (hosts.size() < Math.abs(count)) {
                throw tooFew(wanted.name(), hosts.size());
            }
            return hosts;
        }

        private HostException tooFew(String name, int count) {
            return new HostException(name + " picks from the hosts of an allocation or a hostfile, but there are only "
                    + count + " to pick from.");
        }
    }
}
