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
    static final Reduction CANCELLING = Objects.requireNonNull(Operator.BXOR.on(Primitive.LONG));

    /** Up to so many ranks all blocks are under way at once, and asking would take longer than sending the empty ones. */
    private static final int FEW_RANKS = 16;

    private static final Plan LONG = Type.of(Primitive.LONG).compile();

    private final long[] balance = new long[1];

    static boolean pays(Participants members) {
        return members.size() > FEW_RANKS && members.hosts().count() > 1;
    }

    /** Opens the operand of the all-reduce on this rank's part. */
    void open(Operand sum, int rank, int size, Operand sent, Operand received) {
        long own = 0;
        for (int other = 0; other < size; other++) {
            if (other != rank) {
                own ^= sent.blockBytes(other) > 0 ? hash(rank, other) : 0;
                own ^= received.blockBytes(other) > 0 ? hash(other, rank) : 0;
            }
        }
        balance[0] = own;
        sum.whole().open(balance, 1, LONG, true);
    }

    boolean allAgree() {
        return balance[0] == 0;
    }

    /** The finaliser of SplitMix64, which gives 0 only for 0. */
    private static long hash(int from, int to) {
        long bits = (long) from << Integer.SIZE | to;
        bits = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }
}
