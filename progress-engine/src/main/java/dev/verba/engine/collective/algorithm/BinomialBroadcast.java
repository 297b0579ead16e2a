package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The number of ranks that hold the data doubles every round. Best for short messages, and for two ranks.
 *
 * <p>Cost: ⌈lg p⌉·(α + n·β).
 */
public final class BinomialBroadcast implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        BinomialTree.rootedAt(plan.root(), plan).node().passDown(plan);
    }
}
