package dev.verba.launcher;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.launcher.hosts.Allocation;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.HostException;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.job.Placement;
import dev.verba.launcher.job.Sites;
import dev.verba.launcher.job.SpawnPlacer;
import dev.verba.launcher.options.App;
import dev.verba.launcher.options.Seating;
import dev.verba.launcher.options.Seating.Seat;
import dev.verba.launcher.options.UsageException;
import dev.verba.launcher.program.ProgramException;
import dev.verba.launcher.remote.UnreachableException;
import dev.verba.launcher.site.CpuTopology;
import dev.verba.launcher.site.LaunchSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Joins the seating of a job's ranks to its sites: it logs in where ranks go, and checks what can be known of their CPUs. */
final class RankPlacer implements SpawnPlacer, Seating.Hardware {
    /** {@code sizes} has the number of ranks of each program. */
    record FirstWorld(Placement placement, List<Integer> sizes) {}

    private final ThisHost thisHost;
    private final Sites sites;
    private final Seating seating;
    private final CpuTopology topology = new CpuTopology(Path.of("/"));

    RankPlacer(Allocation allocation, ThisHost thisHost, Sites sites) {
        this.thisHost = thisHost;
        this.sites = sites;
        this.seating = new Seating(allocation, thisHost, this);
    }

    @Override
    public void prepare(Host host) {
        sites.at(host);
    }

    @Override
    public int count(Host host, Unit unit) {
        return sites.at(host).count(unit);
    }

    FirstWorld first(List<App> apps) {
        List<List<Seat>> seats = seating.ofPrograms(apps);
        return new FirstWorld(
                placement(seats.stream().flatMap(List::stream).toList(), Map.of()),
                seats.stream().map(List::size).toList());
    }

    int slots() {
        return seating.slots();
    }

    boolean hasOtherHosts() {
        return seating.hasOtherHosts();
    }

    @Override
    public Placement place(List<SpawnRequest.App> apps, LaunchSite root, Map<LaunchSite, Integer> running) {
        Map<String, Integer> byKey = new HashMap<>();
        running.forEach((site, ranks) -> byKey.put(site.name().toLowerCase(Locale.ROOT), ranks));
        try {
            List<Seat> seats = seating.ofSpawn(apps, root.name(), byKey);
            Placement placement = placement(seats, running);
            // A host that cannot be reached is then the caller's error, and not the end of the job.
            seats.stream().map(Seat::host).distinct().forEach(host -> count(host, Unit.NODE));
            return placement;
        } catch (HostException | UsageException | UnreachableException e) {
            throw new ProgramException(String.valueOf(e.getMessage()), e);
        }
    }

    private Placement placement(List<Seat> seats, Map<LaunchSite, Integer> running) {
        List<Seat> here =
                seats.stream().filter(seat -> thisHost.is(seat.host())).toList();
        int others = running.getOrDefault(sites.here(), 0);
        try {
            for (int index = 0; index < here.size(); index++) {
                var _ = here.get(index).binding().processors(topology, others + index, others + here.size());
            }
        } catch (IOException e) {
            throw new HostException("Ranks cannot be bound on " + thisHost.name() + ": " + e.getMessage());
        }
        return new Placement(
                seats.stream().map(seat -> sites.at(seat.host())).toList(),
                seats.stream().map(Seat::binding).toList(),
                running);
    }
}
