package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Way;

/**
 * The data goes to one leader on each host, which passes it on there, so it enters every host once.
 *
 * <p>Cost: a broadcast among h ranks between hosts, and one among q ranks within one.
 */
public final class HostAwareBroadcast implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Ways.cutForHosts(plan);
        if (plan.betweenHosts() != Way.WHOLE || plan.withinHosts() != Way.WHOLE) {
            plan.runInSegments();
        }
        Blocks data = plan.output();
        Planner host = plan.host();
        if (host.isRoot()) {
            plan.leaders().run(Ways.broadcast(plan.betweenHosts()), data, data);
        }
        host.run(Ways.broadcast(plan.withinHosts()), data, data);
    }
}
