package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each block travels to its rank in a hop for each digit of the distance, and the blocks that make a hop share a message.
 * Works in place. Best for short blocks on many ranks.
 *
 * <p>Cost: d·((r − 1)·α + n·β·p·(r − 1)/r) for blocks of n bytes, and d digits in base r.
 */
public final class BruckAllToAll implements Algorithm {
    @Override
    public void plan(Planner plan) {
        new Parcels(plan, plan.input()::block, plan.output()::block).forward(plan.hopsBetweenHosts());
        plan.runInSegments(Math.max(1, plan.scratchBlocks()));
    }
}
