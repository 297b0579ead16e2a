package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each host combines at its leader, the leaders all-reduce by recursive doubling or, if long and commutative, by a
 * ring, and each broadcasts on its host. Keeps rank order if each host's ranks are consecutive.
 *
 * <p>Cost: ⌈lg q⌉·(2·α + 2·n·β + n·γ) within a host, and an all-reduce among h ranks between hosts.
 */
public final class HostAwareAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        cut(plan);
        combine(plan, plan.input(), plan.output());
    }

    static void cut(Planner plan) {
        plan.cutVectorInto(takesRing(plan) ? plan.hosts().count() : 1);
        plan.runInSegments();
    }

    static void combine(Planner plan, Blocks input, Blocks sum) {
        Planner host = plan.host();
        host.run(new BinomialReduce(), input, sum);
        if (host.isRoot()) {
            plan.leaders().run(takesRing(plan) ? new RingAllReduce() : new RecursiveDoublingAllReduce(), sum, sum);
        }
        host.run(new BinomialBroadcast(), sum, sum);
    }

    private static boolean takesRing(Planner plan) {
        return plan.isLongBetweenHosts() && plan.isCommutative();
    }
}
