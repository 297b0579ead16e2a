package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Every block goes once round a ring, so each rank talks to its two neighbours only. Best for long blocks.
 *
 * <p>Cost: (p − 1)·(α + n·β) for blocks of n bytes.
 */
public final class RingAllGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Ring.allGather(
                plan,
                plan.rank(),
                plan.isInPlace()
                        ? plan.output().block(plan.rank())
                        : plan.input().block(0));
    }
}
