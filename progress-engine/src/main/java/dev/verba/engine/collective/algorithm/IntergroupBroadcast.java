package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The root sends to rank 0 of the other group, which passes the data down a binomial tree.
 *
 * <p>Cost: (⌈lg p⌉ + 1)·(α + n·β).
 */
public final class IntergroupBroadcast implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        if (plan.isRoot()) {
            plan.send(plan.output(), plan.peer(0));
            return;
        }
        if (plan.rank() == 0) {
            plan.receive(plan.output(), plan.peer(plan.root()));
            plan.fence();
        }
        plan.group().run(new BinomialBroadcast(), plan.output(), plan.output());
    }
}
