package dev.verba.launcher.job;

import dev.verba.launcher.site.LaunchSite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which host each rank of a world runs on. */
public final class Placement {
    private final List<LaunchSite> siteOfRank;
    private final int others;
    private final Map<LaunchSite, Integer> ranksAt = new HashMap<>();
    private final int[] indexOnHost;
    private final int[] hostNumbers;

    /** {@code others} is how many ranks of other worlds run on each of these hosts already. */
    public Placement(List<LaunchSite> siteOfRank, int others) {
        this.siteOfRank = siteOfRank;
        this.others = others;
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

    int size() {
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
        return others + ranksAt.getOrDefault(site(rank), 0);
    }

    /** {@return for each rank, the number of its host} */
    int[] hostNumbers() {
        return hostNumbers.clone();
    }
}
