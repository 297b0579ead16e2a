package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The other group combines up a binomial tree at its rank 0, which sends the result to the root. Keeps rank order.
 *
 * <p>Cost: ⌈lg p⌉·(α + n·β + n·γ) + α + n·β.
 */
public final class IntergroupReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        if (plan.isRoot()) {
            plan.receive(plan.output(), plan.peer(0));
        } else {
            sendSum(plan, plan.root());
        }
    }

    /** Has rank 0 start sending this group's sum to a remote rank. */
    static void sendSum(Planner plan, int remoteRank) {
        Blocks sum = plan.rank() == 0 ? plan.newScratch() : Blocks.NONE;
        plan.group().run(new BinomialReduce(), plan.input(), sum);
        if (plan.rank() == 0) {
            plan.send(sum, plan.peer(remoteRank));
        }
    }
}
