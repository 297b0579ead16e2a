package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * An all-reduce by recursive doubling into scratch memory, of which each rank keeps its share. Keeps rank order. Best
 * for short vectors.
 *
 * <p>Cost: ⌊lg p⌋·(α + n·β + n·γ) for a vector of n bytes, and two more messages if p is no power of two.
 */
public final class DoublingReduceScatter implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        Blocks sum = plan.newScratch();
        plan.group().run(new RecursiveDoublingAllReduce(), plan.scatteredInput(), sum);
        plan.keepShare(sum);
    }
}
