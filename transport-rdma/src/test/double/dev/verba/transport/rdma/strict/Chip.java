package dev.verba.transport.rdma.strict;

/** What all the processes that open one card share. */
public final class Chip {
    /** As on a ConnectX-5. */
    public int maxQueuePairs = 131_072;

    public int queuePairs;

    long sendsUntilNanos;
    long receivesUntilNanos;
}
