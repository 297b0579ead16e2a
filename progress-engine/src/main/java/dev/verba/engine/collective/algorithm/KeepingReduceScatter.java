package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Way;

/**
 * An all-reduce into scratch memory, of which each rank keeps its share. Keeps rank order. Best unless the shares are long.
 *
 * <p>Cost: that of the all-reduce.
 */
public record KeepingReduceScatter(Way way) implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(way == Way.WHOLE ? 1 : plan.size());
        plan.runInSegments();
        Blocks sum = plan.newScratch();
        plan.group().run(Ways.allReduce(way), plan.scatteredInput(), sum);
        plan.keepShare(sum);
    }
}
