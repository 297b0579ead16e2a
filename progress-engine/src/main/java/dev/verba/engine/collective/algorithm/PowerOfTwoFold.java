package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Fits any number of ranks to an algorithm that needs a power of two. Each of the first few even ranks hands its input
 * to the next rank and sits out, so the ranks that play are still in order.
 *
 * @param players the largest power of two not above the size
 * @param pairs how many ranks sit out
 */
record PowerOfTwoFold(int rank, int players, int pairs) {
    static PowerOfTwoFold of(Planner plan) {
        int players = Integer.highestOneBit(plan.size());
        return new PowerOfTwoFold(plan.rank(), players, plan.size() - players);
    }

    boolean sitsOut() {
        return rank < 2 * pairs && rank % 2 == 0;
    }

    boolean standsIn() {
        return rank < 2 * pairs && rank % 2 == 1;
    }

    int player() {
        return rank < 2 * pairs ? rank / 2 : rank - pairs;
    }

    /** {@return the rank of the player whose number differs from this one's in that bit} */
    int partner(int bit) {
        int other = player() ^ bit;
        return other < pairs ? 2 * other + 1 : other + pairs;
    }

    /** The whole part of a rank that sits out of an all-reduce. */
    void sitOut(Planner plan) {
        plan.send(plan.input(), rank + 1);
        plan.fence();
        plan.receive(plan.output(), rank + 1);
    }

    /** {@return where this player's operand is: its input, or in {@code into} that combined with its neighbour's} */
    Blocks foldIn(Planner plan, Blocks into) {
        if (!standsIn()) {
            return plan.input();
        }
        plan.combine(plan.input(), into, rank - 1);
        plan.fence();
        return into;
    }

    void handBack(Planner plan) {
        if (standsIn()) {
            plan.send(plan.output(), rank - 1);
        }
    }
}
