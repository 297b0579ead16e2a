package dev.verba.tools.profile;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All ranks' measurements. It grows with their number, and not with its square. */
final class JobProfile {
    /** An operation, on all ranks. */
    record Operation(String name, Totals totals, MinMeanMax time) {}

    /** A call site, on all ranks. */
    record Place(ProfiledSite site, MinMeanMax time) {}

    final int size;
    final String[] hosts;
    final long[] elapsedNanos;
    final long[] mpiNanos;
    final MinMeanMax elapsed = new MinMeanMax();
    final MinMeanMax inMpi = new MinMeanMax();
    final long[] messageSizes = new long[RankProfile.SIZE_CLASSES];
    final long[] collectiveSizes = new long[RankProfile.SIZE_CLASSES];
    final TrafficGrid sent;
    final TrafficGrid carried;

    private final Map<String, Operation> operations = new HashMap<>();
    private final Map<ProfiledSite, Place> places = new HashMap<>();

    JobProfile(int size) {
        this.size = size;
        this.hosts = new String[size];
        this.elapsedNanos = new long[size];
        this.mpiNanos = new long[size];
        this.sent = new TrafficGrid(size);
        this.carried = new TrafficGrid(size);
    }

    /** Takes the ranks in their order. */
    void add(int rank, RankProfile profile) {
        hosts[rank] = profile.host;
        elapsedNanos[rank] = profile.elapsedNanos;
        profile.operations.forEach((name, totals) -> {
            Operation operation =
                    operations.computeIfAbsent(name, _ -> new Operation(name, new Totals(), new MinMeanMax()));
            operation.totals.add(totals);
            operation.time.add(rank, totals.nanos);
            mpiNanos[rank] += totals.nanos;
        });
        profile.siteNanos.forEach((site, nanos) -> places.computeIfAbsent(site, _ -> new Place(site, new MinMeanMax()))
                .time
                .add(rank, nanos));
        elapsed.add(rank, elapsedNanos[rank]);
        inMpi.add(rank, mpiNanos[rank]);
        for (int sizeClass = 0; sizeClass < RankProfile.SIZE_CLASSES; sizeClass++) {
            messageSizes[sizeClass] += profile.messageSizes[sizeClass];
            collectiveSizes[sizeClass] += profile.collectiveSizes[sizeClass];
        }
        profile.sent.forEach((peer, link) -> sent.add(rank, peer, link));
        profile.carried.forEach((peer, link) -> carried.add(rank, peer, link));
        if (rank == size - 1) {
            operations.values().forEach(operation -> operation.time.padTo(size));
            places.values().forEach(place -> place.time.padTo(size));
        }
    }

    /** {@return them all, the costliest first} */
    List<Operation> operations() {
        return operations.values().stream()
                .sorted(Comparator.comparingLong(operation -> -operation.time.sumNanos))
                .toList();
    }

    List<Place> costliestPlaces(int limit) {
        return places.values().stream()
                .sorted(Comparator.comparingLong(place -> -place.time.sumNanos))
                .limit(limit)
                .toList();
    }

    /** {@return the time's part of the whole run, from 0 to 1} Threads that wait at once can take it past that. */
    double shareOfRun(MinMeanMax time) {
        return (double) time.sumNanos / Math.max(1, elapsed.sumNanos);
    }
}
