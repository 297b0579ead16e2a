package dev.verba.tools.profile;

/** A time on every rank, which are added in order: its sum, and where it is least and most. */
final class MinMeanMax {
    long sumNanos;
    long leastNanos = Long.MAX_VALUE;
    long mostNanos = -1;
    int leastRank;
    int mostRank;
    private int ranks;

    void add(int rank, long nanos) {
        padTo(rank);
        ranks++;
        sumNanos += nanos;
        if (nanos < leastNanos) {
            leastNanos = nanos;
            leastRank = rank;
        }
        if (nanos > mostNanos) {
            mostNanos = nanos;
            mostRank = rank;
        }
    }

    /** Counts the ranks below this that were left out as having taken no time. */
    void padTo(int rank) {
        if (ranks < rank && leastNanos > 0) {
            leastNanos = 0;
            leastRank = ranks;
        }
        ranks = rank;
    }

    long meanNanos() {
        return sumNanos / ranks;
    }
}
