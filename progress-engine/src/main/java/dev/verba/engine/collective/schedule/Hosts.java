package dev.verba.engine.collective.schedule;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Which ranks of a communicator share a host. Hosts are numbered in the order of their lowest ranks. */
public final class Hosts {
    private final int[] hostOfRank;
    /** The ranks, host after host and ascending on each. */
    private final int[] byHost;
    /** Where each host begins in {@link #byHost}, and where the last ends. */
    private final int[] starts;

    private final boolean consecutive;

    /** Takes any numbers that tell the hosts apart. */
    public Hosts(int[] labelOfRank) {
        int size = labelOfRank.length;
        Map<Integer, Integer> numbers = new LinkedHashMap<>();
        hostOfRank = new int[size];
        boolean ascending = true;
        for (int rank = 0; rank < size; rank++) {
            if (rank > 0 && labelOfRank[rank] == labelOfRank[rank - 1]) {
                hostOfRank[rank] = hostOfRank[rank - 1];
                continue;
            }
            Integer known = numbers.putIfAbsent(labelOfRank[rank], numbers.size());
            hostOfRank[rank] = known != null ? known : numbers.size() - 1;
            ascending &= hostOfRank[rank] == numbers.size() - 1;
        }
        consecutive = ascending;
        starts = new int[numbers.size() + 1];
        for (int host : hostOfRank) {
            starts[host + 1]++;
        }
        for (int host = 0; host < numbers.size(); host++) {
            starts[host + 1] += starts[host];
        }
        byHost = new int[size];
        int[] next = starts.clone();
        for (int rank = 0; rank < size; rank++) {
            byHost[next[hostOfRank[rank]]++] = rank;
        }
    }

    boolean isLike(Hosts other) {
        return Arrays.equals(hostOfRank, other.hostOfRank);
    }

    public int count() {
        return starts.length - 1;
    }

    /** {@return whether each host has a run of ranks, so that combining host by host keeps rank order} */
    public boolean areConsecutive() {
        return consecutive;
    }

    public int of(int rank) {
        return hostOfRank[rank];
    }

    /** {@return the host's ranks, ascending} */
    public int[] ranksOn(int host) {
        return Arrays.copyOfRange(byHost, starts[host], starts[host + 1]);
    }

    /** {@return how many ranks the hosts before this one have} */
    public int ranksBefore(int host) {
        return starts[host];
    }

    public int size(int host) {
        return starts[host + 1] - starts[host];
    }

    public int largestSize() {
        int largest = 0;
        for (int host = 0; host < count(); host++) {
            largest = Math.max(largest, size(host));
        }
        return largest;
    }

    /** {@return the rank that speaks for the host: the root if it is there, otherwise the lowest} */
    public int leader(int host, int root) {
        return hostOfRank[root] == host ? root : byHost[starts[host]];
    }
}
