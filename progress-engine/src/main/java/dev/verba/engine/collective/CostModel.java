package dev.verba.engine.collective;

import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Shape;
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

    /** The segments of two trees now and then wait for each other. */
    private static final double CROSSING = 1.15;

    /** No way of cutting pays for so few bytes, so short calls need no arithmetic. */
    static final long SHORT_BYTES = MESSAGE_BYTES / 4;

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
        return ranks <= 2 || bytes <= SHORT_BYTES
                ? Way.WHOLE
                : least(binomial(ranks, bytes), rootedHalving(ranks, bytes), ring(ranks, bytes, ringRounds));
    }

    private static double binomial(int ranks, long bytes) {
        return (double) rounds(ranks) * (double) (MESSAGE_BYTES + bytes);
    }

    private static double rootedHalving(int ranks, long bytes) {
        long pieces = 0;
        for (int range = ranks; range > 1; range = Math.ceilDiv(range, 2)) {
            pieces += range;
        }
        return 2.0 * rounds(ranks) * MESSAGE_BYTES + (double) bytes * (double) pieces / ranks;
    }

    /** {@return whether a broadcast or a reduce is quickest along two trees} */
    static boolean twoTreesPay(Hosts hosts, long bytes, boolean commutative) {
        if (bytes <= MESSAGE_BYTES) {
            return false;
        }
        double others = binomial(hosts.count(), bytes) + binomial(hosts.largestSize(), bytes);
        if (!commutative) {
            return pipeline(treeDepth(hosts), 2 * bytes) < others;
        }
        others = Math.min(binomial(hosts.count(), bytes), rootedHalving(hosts.count(), bytes))
                + Math.min(binomial(hosts.largestSize(), bytes), rootedHalving(hosts.largestSize(), bytes));
        return CROSSING * pipeline(treeDepth(hosts), bytes) < others;
    }

    /** {@return how many messages in a row take a segment through one of the two trees} */
    static int treeDepth(Hosts hosts) {
        int between = rounds(hosts.count());
        return hosts.largestSize() == 1 ? 2 * between - 2 : 3 * between + 2 * rounds(hosts.largestSize()) - 2;
    }

    /** {@return the way of a scan, where {@link Way#RING} is a chain} The ranks of a host share its card. */
    static Way scan(Participants members, long bytes) {
        int ranks = members.size();
        int hosts = members.hosts().count();
        long sharing = hosts == 1 ? 0 : members.hosts().largestSize() - 1;
        if (ranks <= 2 || bytes * (sharing + 1) <= MESSAGE_BYTES) {
            return Way.WHOLE;
        }
        double segments = (double) Math.ceilDiv(bytes * rounds(2 * ranks), Segments.MAX_WIDE_SEGMENT_BYTES);
        return least(
                binomial(ranks, bytes) + (double) (rounds(2 * hosts) * sharing * bytes),
                3 * (segments * rounds(ranks) * MESSAGE_BYTES + (double) (sharing > 0 ? 2 * bytes : bytes)),
                pipeline(ranks - 2, bytes));
    }

    /** The last of k segments arrives after (k + depth)·(α + n·β/k), and this is the least of that. */
    private static double pipeline(int depth, long bytes) {
        double root = Math.sqrt((double) bytes) + Math.sqrt((double) depth * MESSAGE_BYTES);
        return root * root;
    }

    /** {@return the length of the segments for which {@link #pipeline} holds} */
    static long pipelineSegment(int depth, long bytes) {
        return 1 + (long) Math.sqrt((double) bytes * MESSAGE_BYTES / Math.max(1, depth));
    }

    /** {@return in how many hops an all-to-all's parcels are best forwarded, if they are} */
    static int forwardingHops(int ranks, long parcelBytes) {
        int hops = Math.max(1, rounds(ranks));
        for (int fewer = hops - 1; fewer > 1; fewer--) {
            hops = forwarding(ranks, parcelBytes, fewer) < forwarding(ranks, parcelBytes, hops) ? fewer : hops;
        }
        return hops;
    }

    /** {@return the same, or 1 unless that saves a third of the time} Forwarding also copies, and messages to different ranks overlap. */
    static int hops(int ranks, long parcelBytes) {
        int hops = parcelBytes >= MESSAGE_BYTES ? 1 : forwardingHops(ranks, parcelBytes);
        return 1.5 * forwarding(ranks, parcelBytes, hops) < forwarding(ranks, parcelBytes, 1) ? hops : 1;
    }

    private static double forwarding(int ranks, long parcelBytes, int hops) {
        int radix = Shape.radix(ranks, hops);
        double cost = 0;
        for (long unit = 1; unit < ranks; unit *= radix) {
            long staying = ranks / (unit * radix) * unit + Math.min(unit, ranks % (unit * radix));
            long messages = Math.min(radix, Math.ceilDiv(ranks, unit)) - 1;
            cost += (double) (messages * MESSAGE_BYTES + (ranks - staying) * parcelBytes);
        }
        return cost;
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
