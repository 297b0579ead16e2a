package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each host combines at its leader, the leaders all-reduce, and each broadcasts on its host.
 * Keeps rank order if each host's ranks are consecutive.
 *
 * <p>Cost: a reduce and a broadcast among q ranks within a host, and an all-reduce among h ranks between hosts.
 */
public final class HostAwareAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        cut(plan);
        combine(plan, plan.input(), plan.output());
    }

    static void cut(Planner plan) {
        Ways.cutForHosts(plan);
        plan.runInSegments();
    }

    static void combine(Planner plan, Blocks input, Blocks sum) {
        Planner host = plan.host();
        host.run(Ways.reduce(plan.withinHosts()), input, sum);
        if (host.isRoot()) {
            plan.leaders().run(Ways.allReduce(plan.betweenHosts()), sum, sum);
        }
        host.run(Ways.broadcast(plan.withinHosts()), sum, sum);
    }
}
