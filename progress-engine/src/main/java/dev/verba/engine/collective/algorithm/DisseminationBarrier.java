package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each round doubles the number of ranks that a rank has heard from, directly or not.
 *
 * <p>Cost: ⌈lg p⌉·α.
 */
public final class DisseminationBarrier implements Algorithm {
    @Override
    public void plan(Planner plan) {
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            plan.send(Blocks.NONE, plan.wrap(plan.rank() + distance));
            plan.receive(Blocks.NONE, plan.wrap(plan.rank() - distance));
            plan.fence();
        }
    }
}
