package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Every rank sends each block straight to its owner, which combines them one at a time. To keep rank order it takes
 * the lower ranks' first, then the higher ranks', the nearest first. Best for long vectors. Needs no scratch memory.
 *
 * <p>Cost: (p − 1)·α + (n·β + n·γ)·(p − 1)/p for a vector of n bytes, and twice that to keep rank order.
 */
public final class PairwiseReduceScatter implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.runInSegments();
        int rank = plan.rank();
        Blocks row = plan.scatteredInput();
        Blocks sum = row.block(rank);
        Blocks into = plan.isInPlace() ? sum : plan.output().block(0);
        boolean wraps = plan.isCommutative();
        for (int direction : wraps ? new int[] {1} : new int[] {1, -1}) {
            for (int distance = 1; distance < plan.size(); distance++) {
                int to = rank + direction * distance;
                int from = rank - direction * distance;
                if (wraps || to == plan.wrap(to)) {
                    plan.send(row.block(plan.wrap(to)), plan.wrap(to));
                }
                if (wraps || from == plan.wrap(from)) {
                    plan.combine(sum, into, plan.wrap(from));
                    sum = into;
                }
                plan.fence();
            }
        }
        plan.copy(sum, into);
        if (plan.isInPlace()) {
            plan.moveShareAtEnd();
        }
    }
}
