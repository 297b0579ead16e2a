package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each host's ranks report to their leader, the leaders meet by dissemination, and each releases its host.
 *
 * <p>Cost: ⌈lg h⌉·α between hosts, and 2·⌈lg q⌉·α within one.
 */
public final class HostAwareBarrier implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Planner host = plan.host();
        TreeBarrier.arrive(host);
        if (host.isRoot()) {
            plan.leaders().run(new DisseminationBarrier(), Blocks.NONE, Blocks.NONE);
        }
        TreeBarrier.release(host);
    }
}
