package dev.verba.engine.collective;

import dev.verba.datatype.Operator;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.Type;
import dev.verba.engine.collective.schedule.Participants;
import java.util.Objects;

/**
 * Finds out whether the two ends of every block of an all-to-all agree on its being empty, so that empty blocks need no message
 * and no link. If they do not, all are sent, so that a wrong count is reported and nobody waits for ever. Each end of a
 * block that has data puts in a hash of the pair, and an all-reduce shows whether they all cancel.
 */
final class Census {
    static final Reduction SUM = Objects.requireNonNull(Operator.SUM.on(Primitive.LONG));
    static final long BYTES = 2 * Long.BYTES;

    /** Up to so many ranks all blocks are under way at once, so asking takes longer than sending the empty ones. */
    private static final int FEW_RANKS = 16;

    private static final Plan LONG = Type.of(Primitive.LONG).compile();
    private static final int BALANCE = 0;
    private static final int OBJECTIONS = 1;

    private final long[] sums = new long[2];

    /** Among few ranks, it serves only to keep from opening links between hosts. */
    static boolean pays(Participants members, boolean allPairsLinked) {
        return members.size() > FEW_RANKS
                || (members.size() > 2 && members.hosts().count() > 1 && !allPairsLinked);
    }

    /** @param blocking whether this rank will have the result before it makes its next call */
    void count(Participants members, Operand sent, Operand received, boolean blocking) {
        int rank = members.rank();
        sums[BALANCE] = 0;
        sums[OBJECTIONS] = blocking ? 0 : 1;
        for (int other = 0; other < members.size(); other++) {
            if (other != rank) {
                sums[BALANCE] += sent.blockBytes(other) > 0 ? hash(rank, other) : 0;
                sums[BALANCE] -= received.blockBytes(other) > 0 ? hash(other, rank) : 0;
                sums[OBJECTIONS] += sent.blockBytes(other) + received.blockBytes(other) > 0 ? 0 : 1;
            }
        }
    }

    /** Opens the operand of the all-reduce on this rank's part. */
    void open(Operand sum) {
        sum.whole().open(sums, sums.length, LONG, true);
    }

    boolean allAgree() {
        return sums[BALANCE] == 0;
    }

    /** {@return whether every pair has data to exchange, and every rank learns that before its next call} */
    boolean linksAllPairs() {
        return sums[OBJECTIONS] == 0;
    }

    /** The finaliser of SplitMix64, which gives 0 only for 0. */
    private static long hash(int from, int to) {
        long bits = (long) from << Integer.SIZE | to;
        bits = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }
}
