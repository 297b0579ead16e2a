package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Sends every block straight to its rank, to several ranks at a time and to each in a different turn. Not in place.
 *
 * <p>Cost: (p − 1)·(α + n·β) for blocks of n bytes, with the α of a batch overlapping.
 */
public final class DirectAllToAll implements Algorithm {
    private static final int PEERS_AT_ONCE = 16;

    @Override
    public void plan(Planner plan) {
        int rank = plan.rank();
        for (int distance = 1; distance < plan.size(); distance++) {
            int to = plan.wrap(rank + distance);
            int from = plan.wrap(rank - distance);
            plan.send(plan.input().block(to), to);
            plan.receive(plan.output().block(from), from);
            if (distance % PEERS_AT_ONCE == 0) {
                plan.fence();
            }
        }
        plan.copy(plan.input().block(rank), plan.output().block(rank));
    }
}
