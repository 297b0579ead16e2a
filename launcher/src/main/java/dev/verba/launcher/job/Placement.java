package dev.verba.launcher.job;

import dev.verba.launcher.site.Binding;
import dev.verba.launcher.site.LaunchSite;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Which host each rank of a world runs on, and how it is bound there. */
public final class Placement {
    private final List<LaunchSite> siteOfRank;
    private final List<Binding> bindings;
    private final Map<LaunchSite, Integer> others;
    private final Map<LaunchSite, Integer> ranksAt = new HashMap<>();
    private final int[] indexOnHost;
    private final int[] hostNumbers;

    /** {@code others} is how many ranks of other worlds run on each of these hosts already. */
    public Placement(List<LaunchSite> siteOfRank, List<Binding> bindings, Map<LaunchSite, Integer> others) {
        this.siteOfRank = siteOfRank;
        this.bindings = bindings;
        this.others = Map.copyOf(others);
        this.indexOnHost = new int[siteOfRank.size()];
        this.hostNumbers = new int[siteOfRank.size()];
        Map<LaunchSite, Integer> numbers = new HashMap<>();
        for (int rank = 0; rank < siteOfRank.size(); rank++) {
            LaunchSite site = siteOfRank.get(rank);
            indexOnHost[rank] = ranksAt.getOrDefault(site, 0);
            ranksAt.put(site, indexOnHost[rank] + 1);
            hostNumbers[rank] = numbers.getOrDefault(site, numbers.size());
            numbers.put(site, hostNumbers[rank]);
        }
    }

    public int size() {
        return siteOfRank.size();
    }

    LaunchSite site(int rank) {
        return siteOfRank.get(rank);
    }

    Map<LaunchSite, Integer> ranksAt() {
        return ranksAt;
    }

    int indexOnHost(int rank) {
        return indexOnHost[rank];
    }

    /** {@return how many ranks run on this rank's host, itself included} */
    int ranksBeside(int rank) {
        return others(rank) + ranksAt.getOrDefault(site(rank), 0);
    }

    /** {@return how many of those belong to other worlds} */
    int others(int rank) {
        return others.getOrDefault(site(rank), 0);
    }

    Binding binding(int rank) {
        return bindings.get(rank);
    }

    /** {@return a line for each host, with its ranks} */
    public String describe() {
        Map<LaunchSite, StringJoiner> lines = new LinkedHashMap<>();
        for (int rank = 0; rank < size(); rank++) {
            lines.computeIfAbsent(
                            site(rank), site -> new StringJoiner(", ", "[verba] " + site.name() + ": ranks ", "\n"))
                    .add(Integer.toString(rank));
        }
        return lines.values().stream().map(StringJoiner::toString).collect(Collectors.joining());
    }

    /** {@return for each rank, the number of its host} */
    int[] hostNumbers() {
        return hostNumbers.clone();
    }
}
