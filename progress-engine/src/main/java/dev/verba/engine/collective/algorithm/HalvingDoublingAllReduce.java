package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Partners split what they have and each combines one half, until every rank has one reduced piece; then the same steps
 * run backwards to gather the pieces. Keeps rank order. Best for long messages when p is a power of two. Needs at least
 * two ranks.
 *
 * <p>Cost: 2·⌊lg p⌋·α + (2·n·β + n·γ)·(p − 1)/p, and two more whole messages if p is no power of two.
 */
public final class HalvingDoublingAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        PowerOfTwoFold fold = PowerOfTwoFold.of(plan);
        plan.cutVectorInto(fold.players());
        plan.runInSegments();
        if (fold.sitsOut()) {
            fold.sitOut(plan);
        } else {
            halve(plan, fold, fold.foldIn(plan, plan.output()), plan.output(), 1);
            fold.handBack(plan);
        }
    }

    private static void halve(Planner plan, PowerOfTwoFold fold, Blocks sum, Blocks result, int bit) {
        if (bit == fold.players()) {
            return;
        }
        int half = sum.count() / 2;
        int kept = (fold.player() & bit) == 0 ? 0 : half;
        int given = half - kept;
        int partner = fold.partner(bit);
        Blocks mine = result.slice(kept, half);
        plan.send(sum.slice(given, half), partner);
        plan.combine(sum.slice(kept, half), mine, partner);
        plan.fence();
        halve(plan, fold, mine, mine, 2 * bit);
        plan.send(mine, partner);
        plan.receive(result.slice(given, half), partner);
        plan.fence();
    }
}
