package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each rank reduces one piece, passed round a ring, and the results go round again. Best for long messages when p is no
 * power of two. Needs a commutative operation and at least two ranks, and no scratch memory.
 *
 * <p>Cost: 2·(p − 1)·α + (2·n·β + n·γ)·(p − 1)/p.
 */
public final class RingAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(plan.size());
        plan.runInSegments();
        Ring.reduceScatter(plan, plan.output());
        Ring.allGather(plan, plan.rank());
    }
}
