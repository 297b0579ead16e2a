package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Way;

/**
 * Picks the quickest way for n bytes among p ranks, if a rank sends one message at a time and each takes α + n·β. Costs are in
 * units of β, the time of one byte.
 */
final class CostModel {
    /** α ÷ β. Shared memory, InfiniBand and Ethernet are all within a factor of two or three of it. */
    static final long MESSAGE_BYTES = 16 << 10;

    /** γ ÷ β, for combining a byte. */
    private static final double COMBINING = 0.125;

    /** No way of cutting pays for so few bytes, so short calls need no arithmetic. */
    private static final long SHORT_BYTES = MESSAGE_BYTES / 4;

    /** From here on a tree takes less than half the rounds of a root that deals with each rank. */
    private static final int TREE_RANKS = 10;

    private CostModel() {}

    static Way broadcast(int ranks, long bytes) {
        return rooted(ranks, bytes, rounds(ranks) + ranks - 1);
    }

    static Way reduce(int ranks, long bytes, boolean commutative) {
        return commutative ? rooted(ranks, bytes, 2 * (ranks - 1)) : Way.WHOLE;
    }

    private static Way rooted(int ranks, long bytes, int ringRounds) {
        if (ranks <= 2 || bytes <= SHORT_BYTES) {
            return Way.WHOLE;
        }
        long pieces = 0;
        for (int range = ranks; range > 1; range = Math.ceilDiv(range, 2)) {
            pieces += range;
        }
        return least(
                (double) rounds(ranks) * (double) (MESSAGE_BYTES + bytes),
                2.0 * rounds(ranks) * MESSAGE_BYTES + (double) bytes * (double) pieces / ranks,
                ring(ranks, bytes, ringRounds));
    }

    static Way allReduce(int ranks, long bytes, boolean commutative) {
        return ranks == 1 || bytes <= SHORT_BYTES
                ? Way.WHOLE
                : least(doubling(ranks, bytes), halving(ranks, bytes), ringAllReduce(ranks, bytes, commutative));
    }

    /** {@return the way of an all-reduce whose vector must be cut} */
    static Way cutAllReduce(int ranks, long bytes, boolean commutative) {
        return least(Double.MAX_VALUE, halving(ranks, bytes), ringAllReduce(ranks, bytes, commutative));
    }

    /** {@return the way of an all-reduce of which each rank keeps its share, or {@link Way#RING} to send the shares straight} */
    static Way reduceScatter(int ranks, long bytes, boolean commutative) {
        double straight = (ranks - 1) * (MESSAGE_BYTES + (1 + COMBINING) * (double) bytes / ranks);
        return ranks <= 2
                ? Way.RING
                : least(doubling(ranks, bytes), halving(ranks, bytes), commutative ? straight : 2 * straight);
    }

    /** A ring takes at most half as long again, and passes blocks between neighbours only. */
    static Way allGather(long blockBytes) {
        return blockBytes >= 2 * MESSAGE_BYTES ? Way.RING : Way.HALVING;
    }

    /** {@return whether to gather or scatter along a tree} Longer blocks take less than twice as long without being passed on. */
    static boolean treePays(int ranks, long blockBytes) {
        return ranks >= TREE_RANKS && blockBytes < MESSAGE_BYTES;
    }

    private static double doubling(int ranks, long bytes) {
        int players = Integer.highestOneBit(ranks);
        return rounds(players) * (MESSAGE_BYTES + (1 + COMBINING) * (double) bytes) + fold(ranks, bytes);
    }

    private static double halving(int ranks, long bytes) {
        int players = Integer.highestOneBit(ranks);
        return 2.0 * rounds(players) * MESSAGE_BYTES
                + (2 + COMBINING) * (double) bytes * (players - 1) / players
                + fold(ranks, bytes);
    }

    private static double fold(int ranks, long bytes) {
        return Integer.bitCount(ranks) == 1 ? 0 : 2.0 * MESSAGE_BYTES + (2 + COMBINING) * (double) bytes;
    }

    private static double ringAllReduce(int ranks, long bytes, boolean commutative) {
        return commutative
                ? ring(ranks, bytes, 2 * (ranks - 1)) + COMBINING * (double) bytes * (ranks - 1) / ranks
                : Double.MAX_VALUE;
    }

    /** Each segment takes all the rounds again. */
    private static double ring(int ranks, long bytes, int rounds) {
        double segments = (double) Math.ceilDiv(bytes, Segments.MAX_WIDE_SEGMENT_BYTES);
        return segments * rounds * MESSAGE_BYTES + 2.0 * (double) bytes * (ranks - 1) / ranks;
    }

    private static Way least(double whole, double halving, double ring) {
        return whole <= Math.min(halving, ring) ? Way.WHOLE : halving <= ring * (1 + 1e-9) ? Way.HALVING : Way.RING;
    }

    /** {@return ⌈lg p⌉} */
    static int rounds(int ranks) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    }
}
