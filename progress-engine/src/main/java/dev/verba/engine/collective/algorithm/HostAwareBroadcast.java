package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The data goes to one leader on each host, by a binomial tree or, if long, by scatter and ring. Each leader passes it
 * down a binomial tree, so it enters every host once.
 *
 * <p>Cost: a broadcast among h ranks between hosts, and ⌈lg q⌉·(α + n·β) within one.
 */
public final class HostAwareBroadcast implements Algorithm {
    @Override
    public void plan(Planner plan) {
        boolean ring = plan.isLongBetweenHosts();
        plan.cutVectorInto(ring ? plan.hosts().count() : 1);
        if (ring) {
            plan.runInSegments();
        }
        Blocks data = plan.output();
        Planner host = plan.host();
        if (host.isRoot()) {
            plan.leaders().run(ring ? new ScatterRingBroadcast() : new BinomialBroadcast(), data, data);
        }
        host.run(new BinomialBroadcast(), data, data);
    }
}
