package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each rank reduces one piece, passed round a ring, and sends it to the root. Best for long messages. Needs a
 * commutative operation and at least two ranks.
 *
 * <p>Cost: 2·(p − 1)·α + (2·n·β + n·γ)·(p − 1)/p.
 */
public final class RingReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(plan.size());
        plan.runInSegments();
        if (plan.rank() != plan.root()) {
            Blocks sums = plan.newScratch();
            Ring.reduceScatter(plan, sums);
            plan.send(sums.share(plan.rank(), plan.size()), plan.root());
            return;
        }
        Ring.reduceScatter(plan, plan.output());
        for (int distance = 1; distance < plan.size(); distance++) {
            int other = plan.wrap(plan.root() + distance);
            plan.receive(plan.output().share(other, plan.size()), other);
        }
    }
}
