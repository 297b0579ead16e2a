package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The ranks of each host halve the vector among them, each all-reduces its piece with its like on the other hosts, and they gather
 * the pieces again. No rank handles more than its share between hosts, and all of a host's cards are used. Needs several hosts
 * with equally many ranks. Keeps rank order if each host's ranks are consecutive. Best for long messages.
 *
 * <p>Cost: {@link HalvingDoublingAllReduce} among q ranks within a host, and an all-reduce of n/q bytes among h ranks between
 * hosts.
 */
public final class LanesAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(plan.size());
        plan.runInSegments();
        Algorithm between = Ways.allReduce(plan.betweenHosts());
        Algorithm within =
                host -> HalvingDoublingAllReduce.plan(host, piece -> plan.lane().run(between, piece, piece));
        plan.host().run(within, plan.input(), plan.output());
    }
}
