package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Sends every block straight to its rank, in its own group or the remote one. Not in place. Best for long blocks.
 *
 * <p>Cost: (p − 1)·(α + n·β) for blocks of n bytes, with the α of a batch overlapping.
 */
public final class DirectAllToAll implements Algorithm {
    @Override
    public void plan(Planner plan) {
        DirectExchange.plan(plan, false);
    }
}
