package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * A host-aware all-reduce into scratch memory, of which each rank keeps its share. Each host sends the vector at most
 * twice if it is long, where the pairwise algorithm sends it once for each of its ranks. Keeps rank order if each
 * host's ranks are consecutive.
 *
 * <p>Cost: that of {@link HostAwareAllReduce} on the whole vector.
 */
public final class HostAwareReduceScatter implements Algorithm {
    @Override
    public void plan(Planner plan) {
        HostAwareAllReduce.cut(plan);
        Blocks sum = plan.newScratch();
        HostAwareAllReduce.combine(plan, plan.scatteredInput(), sum);
        plan.keepShare(sum);
    }
}
