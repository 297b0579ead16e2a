package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each host combines at its leader, and the leaders at the root. Keeps rank order if each host's ranks are consecutive.
 *
 * <p>Cost: a reduce among q ranks within a host, and one among h ranks between hosts.
 */
public final class HostAwareReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Ways.cutForHosts(plan);
        plan.runInSegments();
        Planner host = plan.host();
        if (!host.isRoot()) {
            host.run(Ways.reduce(plan.withinHosts()), plan.input(), Blocks.NONE);
            return;
        }
        Blocks sum = plan.isRoot() ? plan.output() : plan.newScratch();
        host.run(Ways.reduce(plan.withinHosts()), plan.input(), sum);
        plan.leaders().run(Ways.reduce(plan.betweenHosts()), sum, sum);
    }
}
