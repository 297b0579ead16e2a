package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import java.util.function.Consumer;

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
        plan.cutVectorInto(Integer.highestOneBit(plan.size()));
        plan.runInSegments();
        plan(plan, _ -> {});
    }

    /** @param midway plans what else happens to this rank's reduced piece before the pieces are gathered */
    static void plan(Planner plan, Consumer<Blocks> midway) {
        PowerOfTwoFold fold = PowerOfTwoFold.of(plan);
        if (fold.sitsOut()) {
            fold.sitOut(plan);
        } else {
            halve(plan, fold, fold.foldIn(plan, plan.output()), plan.output(), 1, midway);
            fold.handBack(plan);
        }
    }

    private static void halve(
            Planner plan, PowerOfTwoFold fold, Blocks sum, Blocks result, int bit, Consumer<Blocks> midway) {
        if (bit == fold.players()) {
            midway.accept(result);
            return;
        }
        int kept = (fold.player() & bit) == 0 ? 0 : 1;
        int partner = fold.partner(bit);
        Blocks mine = result.share(kept, 2);
        plan.send(sum.share(1 - kept, 2), partner);
        plan.combine(sum.share(kept, 2), mine, partner);
        plan.fence();
        halve(plan, fold, mine, mine, 2 * bit, midway);
        plan.send(mine, partner);
        plan.receive(result.share(1 - kept, 2), partner);
        plan.fence();
    }
}
