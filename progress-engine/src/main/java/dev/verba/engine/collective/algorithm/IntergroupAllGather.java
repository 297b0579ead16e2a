package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Every rank sends its block straight to every rank of the other group.
 *
 * <p>Cost: p·(α + n·β) for blocks of n bytes and a larger group of p ranks.
 */
public final class IntergroupAllGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        DirectExchange.plan(plan, true);
    }
}
