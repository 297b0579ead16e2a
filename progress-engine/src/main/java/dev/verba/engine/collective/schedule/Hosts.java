package dev.verba.engine.collective.schedule;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Which ranks of a communicator share a host. Hosts are numbered in the order of their lowest ranks. */
public final class Hosts {
    private static final int[] UNUSED = {};

    private final int ranks;
    private final int count;
    private final boolean consecutive;
    private final int largestSize;

    /** If positive, the ranks fill host after host with so many each, and there are no tables. */
    private final int perHost;

    private final int[] hostOfRank;

    /** The ranks, host after host and ascending on each. */
    private final int[] byHost;

    /** Where each host begins in {@link #byHost}, and where the last ends. */
    private final int[] starts;

    /** Takes any numbers that tell the hosts apart. */
    public Hosts(int[] labelOfRank) {
        ranks = labelOfRank.length;
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] hosts = new int[ranks];
        boolean ascending = true;
        for (int rank = 0; rank < ranks; rank++) {
            if (rank == 0 || labelOfRank[rank] != labelOfRank[rank - 1]) {
                ascending &= numbers.putIfAbsent(labelOfRank[rank], numbers.size()) == null;
                hosts[rank] = Objects.requireNonNull(numbers.get(labelOfRank[rank]));
            } else {
                hosts[rank] = hosts[rank - 1];
            }
        }
        consecutive = ascending;
        count = numbers.size();
        int[] firsts = new int[count + 1];
        int largest = 0;
        for (int host : hosts) {
            largest = Math.max(largest, ++firsts[host + 1]);
        }
        largestSize = largest;
        boolean even = consecutive && firsts[count] <= firsts[1];
        for (int host = 0; host < count; host++) {
            even &= firsts[host] == host * firsts[1];
            firsts[host + 1] += firsts[host];
        }
        perHost = even ? firsts[1] : 0;
        hostOfRank = even ? UNUSED : hosts;
        starts = even ? UNUSED : firsts;
        byHost = even ? UNUSED : new int[ranks];
        int[] next = starts.clone();
        for (int rank = 0; rank < byHost.length; rank++) {
            byHost[next[hosts[rank]]++] = rank;
        }
    }

    boolean isLike(Hosts other) {
        return ranks == other.ranks && perHost == other.perHost && Arrays.equals(hostOfRank, other.hostOfRank);
    }

    public int count() {
        return count;
    }

    /** {@return whether each host has a run of ranks, so that combining host by host keeps rank order} */
    public boolean areConsecutive() {
        return consecutive;
    }

    public int of(int rank) {
        return perHost > 0 ? rank / perHost : hostOfRank[rank];
    }

    int rankAt(int place) {
        return perHost > 0 ? place : byHost[place];
    }

    /** {@return the host's ranks, ascending} */
    public int[] ranksOn(int host) {
        int[] own = new int[size(host)];
        for (int i = 0; i < own.length; i++) {
            own[i] = rankAt(ranksBefore(host) + i);
        }
        return own;
    }

    /** {@return how many ranks the hosts before this one have} */
    public int ranksBefore(int host) {
        return perHost > 0 ? Math.min(ranks, host * perHost) : starts[host];
    }

    public int size(int host) {
        return ranksBefore(host + 1) - ranksBefore(host);
    }

    public int largestSize() {
        return largestSize;
    }

    public boolean areEquallyLarge() {
        return (long) largestSize * count == ranks;
    }

    /** {@return the rank that speaks for the host: the root if it is there, otherwise the lowest} */
    public int leader(int host, int root) {
        return of(root) == host ? root : rankAt(ranksBefore(host));
    }
}
