package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each host combines at its leader, and the leaders at the root: by a binomial tree or, if long and commutative, by a
 * ring. Keeps rank order if each host's ranks are consecutive.
 *
 * <p>Cost: ⌈lg q⌉·(α + n·β + n·γ) within a host, and a reduce among h ranks between hosts.
 */
public final class HostAwareReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        boolean ring = plan.isLongBetweenHosts() && plan.isCommutative();
        plan.cutVectorInto(ring ? plan.hosts().count() : 1);
        plan.runInSegments();
        Planner host = plan.host();
        if (!host.isRoot()) {
            host.run(new BinomialReduce(), plan.input(), Blocks.NONE);
            return;
        }
        Blocks sum = plan.isRoot() ? plan.output() : plan.newScratch();
        host.run(new BinomialReduce(), plan.input(), sum);
        plan.leaders().run(ring ? new RingReduce() : new BinomialReduce(), sum, sum);
    }
}
