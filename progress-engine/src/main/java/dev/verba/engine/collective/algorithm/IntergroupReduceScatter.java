package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * An all-reduce between the groups into scratch memory, of which each rank keeps its share. Keeps rank order.
 *
 * <p>Cost: that of {@link IntergroupAllReduce} on the whole vector.
 */
public final class IntergroupReduceScatter implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        Blocks sum = plan.newScratch();
        IntergroupAllReduce.swapSums(plan, sum);
        plan.keepShare(sum);
    }
}
