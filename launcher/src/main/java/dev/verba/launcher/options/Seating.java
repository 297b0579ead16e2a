package dev.verba.launcher.options;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.launcher.hosts.Allocation;
import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.HostChoice;
import dev.verba.launcher.hosts.HostException;
import dev.verba.launcher.hosts.HostRequest;
import dev.verba.launcher.hosts.Mapper;
import dev.verba.launcher.hosts.Mapping;
import dev.verba.launcher.hosts.Rankfile;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.site.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each rank of a job, and of what it spawns, a host and a binding. It starts nothing. */
public final class Seating {
    public record Seat(Host host, Binding binding) {}

    /** What only a host itself can tell. */
    public interface Hardware {
        /** Says that {@link #count} may follow, so that the logins to many hosts can run at once. */
        default void prepare(Host host) {}

        int count(Host host, Unit unit);
    }

    private final Allocation allocation;
    private final ThisHost here;
    private final HostChoice choice;
    private final Hardware hardware;

    /** The hosts that the job may use, by their keys, whether or not they have ranks. */
    private final Map<String, Host> universe = new LinkedHashMap<>();

    private final Map<String, Integer> firstRanks = new HashMap<>();
    private Mapping.Slots slots = Mapping.Slots.USUAL;

    /** The job's {@code --cpu-set}, which also holds for what it spawns. */
    private @Nullable CpuList cpuSet;

    public Seating(Allocation allocation, ThisHost here, Hardware hardware) {
        this.allocation = allocation;
        this.here = here;
        this.choice = new HostChoice(allocation, here);
        this.hardware = hardware;
    }

    /** {@return the seats of each program's ranks} */
    public List<List<Seat>> ofPrograms(List<App> apps) {
        Mapper mapper = new Mapper(hardware::count, Map.of());
        slots = apps.getFirst().placing().mapping(false).slots();
        Rankfile rankfile = apps.getFirst().placing().rankfile();
        List<List<Seat>> seats = new ArrayList<>();
        int rank = 0;
        for (App app : apps) {
            HostRequest request = app.placing().hosts();
            if (allocation.hosts().isEmpty() ? rankfile == null || request.namesHosts() : universe.isEmpty()) {
                choice.universe(request).forEach(host -> universe.putIfAbsent(host.key(), host));
            }
            seats.add(
                    rankfile == null
                            ? mapped(app.placing(), request, app.ranks(), mapper)
                            : listed(app.placing(), request, rankfile.from(rank, app.ranks()), mapper));
            rank += seats.getLast().size();
        }
        for (Seat seat : seats.stream().flatMap(List::stream).toList()) {
            universe.putIfAbsent(seat.host().key(), seat.host());
            firstRanks.merge(seat.host().key(), 1, Integer::sum);
        }
        requireOnePolicy(seats);
        List<CpuList> lists =
                apps.getFirst().placing().binding(new Host(here.name(), 1)).cpus();
        cpuSet = lists.size() == 1 ? lists.getFirst() : null;
        return seats;
    }

    private List<Seat> mapped(Placing placing, HostRequest request, int ranks, Mapper mapper) {
        Mapping mapping = placing.mapping(allocation.isBySlot() && !request.namesHosts());
        List<Host> mentions = choice.of(request, mapper.busy());
        Host.merge(mentions).stream()
                .limit(ranks == 0 ? mentions.size() : ranks)
                .filter(host -> Mapper.asks(host, mapping))
                .forEach(hardware::prepare);
        return mapper.place(mentions, ranks, mapping).stream()
                .map(host -> seat(host, placing.binding(host)))
                .toList();
    }

    private List<Seat> listed(Placing placing, HostRequest request, List<Rankfile.Line> lines, Mapper mapper) {
        List<Host> hosts =
                choice.resolve(lines.stream().map(Rankfile.Line::host).toList(), request);
        List<Seat> seats = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            Host host = hosts.get(index);
            CpuList cpus = lines.get(index).cpus();
            mapper.take(host);
            seats.add(
                    cpus == null
                            ? seat(host, placing.binding(host))
                            : new Seat(host, placing.binding(host).to(cpus)));
        }
        return seats;
    }

    private Seat seat(Host host, Binding binding) {
        CpuList granted = cpuSet != null ? cpuSet : allocation.cpus().get(host.key());
        return new Seat(host, granted != null && binding.cpus().isEmpty() ? binding.within(granted) : binding);
    }

    /** A rank finds its cores by counting those before it, which it cannot do if they count in another way. */
    private static void requireOnePolicy(List<List<Seat>> seats) {
        Map<List<Object>, Binding> policies = new HashMap<>();
        for (Seat seat : seats.size() > 1 ? seats.stream().flatMap(List::stream).toList() : List.<Seat>of()) {
            Binding own = seat.binding();
            if (own.unit() != Unit.NODE
                    && !own.equals(policies.computeIfAbsent(List.of(seat.host().key(), own.cpus()), _ -> own))) {
                throw new UsageException("Two programs are bound in different ways on "
                        + seat.host().name() + ", and would overlap. Give each its own --cpu-set, or use a rankfile.");
            }
        }
    }

    /**
     * {@return the number of slots, or of ranks if that is greater} A host that gives no count and has no rank is not
     * logged in to, and counts as the smallest that has one.
     */
    public int slots() {
        Mapper mapper = new Mapper(hardware::count, Map.of());
        long sum = 0;
        int unknown = 0;
        int smallest = Host.MAX_RANKS;
        for (Host host : universe.values()) {
            if (host.slots() == Host.CORES && !firstRanks.containsKey(host.key()) && !here.is(host)) {
                unknown++;
            } else {
                int count = mapper.slots(host, slots);
                sum += count;
                smallest = count > 0 ? Math.min(smallest, count) : smallest;
            }
        }
        int ranks = firstRanks.values().stream().mapToInt(Integer::intValue).sum();
        return Math.clamp(sum + (long) unknown * smallest, ranks, Integer.MAX_VALUE);
    }

    /** {@return whether ranks may come to be on more than one host} */
    public boolean hasOtherHosts() {
        return universe.size() > 1;
    }

    /**
     * {@return the seats of a spawn's ranks}
     *
     * @param running how many ranks each host has now, by its key
     */
    public List<Seat> ofSpawn(List<SpawnRequest.App> apps, String root, Map<String, Integer> running) {
        Mapper mapper = new Mapper(hardware::count, running);
        List<Seat> seats = new ArrayList<>();
        for (SpawnRequest.App app : apps) {
            Placing placing = Placing.ofHints(app.hints());
            HostRequest hinted = placing.hosts();
            List<Host> known = List.copyOf(universe.values());
            if (app.hints().keySet().stream().allMatch(key -> key.startsWith("bind"))) {
                near(root, app.ranks(), mapper).forEach(host -> seats.add(seat(host, placing.binding(host))));
            } else if (app.hints().keySet().stream().anyMatch(key -> key.matches("hosts?|hostfile|machinefile"))) {
                seats.addAll(mapped(
                        placing, new HostRequest(known, hinted.hostfile(), hinted.list(), false), app.ranks(), mapper));
            } else {
                List<Host> all = Stream.of(known, hinted.hostfile(), hinted.list())
                        .flatMap(List::stream)
                        .toList();
                seats.addAll(mapped(placing, new HostRequest(List.of(), all, List.of(), false), app.ranks(), mapper));
            }
        }
        Set<String> checked = new HashSet<>();
        for (Seat seat : seats) {
            Host host = seat.host();
            if (checked.add(host.key()) && !hasOtherHosts() && !universe.containsKey(host.key())) {
                requireReach(host);
            }
        }
        return seats;
    }

    /** A job that was started for one host listens only on loopback. */
    private void requireReach(Host host) {
        Host only = universe.values().iterator().next();
        if (!ThisHost.isLoopback(host) || !(here.is(only) || ThisHost.isLoopback(only))) {
            throw new HostException("The job was started with the one host " + only.name() + ", so ranks on "
                    + host.name() + " could not reach it. Name both at the start, as in mpiexec --host " + only.name()
                    + "," + host.name() + " -n 1.");
        }
    }

    /** With no hint, ranks take the free slots of the root's host, then those of others, and then share the root's. */
    private List<Host> near(String root, int ranks, Mapper mapper) {
        Map<String, Host> hosts = new LinkedHashMap<>();
        Host own = universe.getOrDefault(root.toLowerCase(Locale.ROOT), new Host(root, Host.CORES));
        hosts.put(own.key(), own);
        hosts.putAll(universe);
        List<Host> placed = new ArrayList<>(mapper.placeInFreeSlots(List.copyOf(hosts.values()), ranks, slots));
        if (placed.size() < ranks) {
            placed.addAll(mapper.place(List.of(own), ranks - placed.size(), Mapping.of(Mapping.Deal.BY_SLOT, slots)));
        }
        return placed;
    }
}
