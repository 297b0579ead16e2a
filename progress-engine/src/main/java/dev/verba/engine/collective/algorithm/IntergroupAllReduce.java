package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each group combines at its rank 0, those two swap their results, and each broadcasts what it got. Keeps rank order.
 *
 * <p>Cost: ⌈lg p⌉·(2·α + 2·n·β + n·γ) + α + n·β.
 */
public final class IntergroupAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        swapSums(plan, plan.output());
    }

    static void swapSums(Planner plan, Blocks into) {
        IntergroupReduce.sendSum(plan, 0);
        if (plan.rank() == 0) {
            plan.receive(into, plan.peer(0));
            plan.fence();
        }
        plan.group().run(new BinomialBroadcast(), into, into);
    }
}
