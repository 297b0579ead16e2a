package dev.verba.engine.bootstrap;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** Which of a job's ranks share a host. A host is a number, the same whichever rank asks. Immutable. */
public final class HostMap {
    private final int[] hostOfRank;

    public HostMap(int... hostOfRank) {
        this.hostOfRank = hostOfRank.clone();
    }

    /** {@return the map in which ranks share a host if it has the same name} Hosts are numbered as they appear. */
    public static HostMap ofNames(int size, IntFunction<String> nameOfRank) {
        Map<String, Integer> numbers = new HashMap<>();
        int[] hosts = new int[size];
        Arrays.setAll(hosts, rank -> numbers.computeIfAbsent(nameOfRank.apply(rank), _ -> numbers.size()));
        return new HostMap(hosts);
    }

    public int hostOf(int rank) {
        return hostOfRank[rank];
    }

    /** {@return the ranks on that rank's host, in ascending order and including it} */
    public int[] ranksBeside(int rank) {
        int[] ranks = new int[hostOfRank.length];
        int count = 0;
        for (int other = 0; other < hostOfRank.length; other++) {
            if (hostOfRank[other] == hostOfRank[rank]) {
                ranks[count++] = other;
            }
        }
        return Arrays.copyOf(ranks, count);
    }

    /** {@return each rank's host} */
    public int[] toArray() {
        return hostOfRank.clone();
    }
}
