package dev.verba.launcher.job;

import java.util.List;

/** Which host each rank runs on. It says nothing of how a process is started there. */
public final class Placement {
    public static final int MAX_RANKS_ON_A_HOST = 4096;

    public record Host(String name, int cores) {}

    private final List<Host> hosts;
    private final int[] hostOfRank;
    private final int[] ranksOnHost;

    private Placement(List<Host> hosts, int[] hostOfRank, int others) {
        this.hosts = hosts;
        this.hostOfRank = hostOfRank;
        this.ranksOnHost = new int[hosts.size()];
        ranksOnHost[0] = others;
        for (int host : hostOfRank) {
            ranksOnHost[host]++;
        }
    }

    public static Placement onThisHost(int ranks) {
        return onThisHost(ranks, 0);
    }

    /** Places ranks beside this many others that are running already. */
    static Placement onThisHost(int ranks, int others) {
        return new Placement(
                List.of(new Host("localhost", Runtime.getRuntime().availableProcessors())), new int[ranks], others);
    }

    int size() {
        return hostOfRank.length;
    }

    Host host(int rank) {
        return hosts.get(hostOfRank[rank]);
    }

    /** {@return how many ranks run on this rank's host, itself included} */
    int ranksBeside(int rank) {
        return ranksOnHost[hostOfRank[rank]];
    }

    /** {@return for each rank, the number of its host} */
    int[] hostNumbers() {
        return hostOfRank.clone();
    }
}
