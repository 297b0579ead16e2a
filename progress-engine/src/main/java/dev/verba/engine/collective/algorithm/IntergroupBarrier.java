package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each group reports to its rank 0, those two meet, and each releases its group.
 *
 * <p>Cost: (2·⌈lg p⌉ + 1)·α.
 */
public final class IntergroupBarrier implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Planner group = plan.group();
        TreeBarrier.arrive(group);
        if (group.isRoot()) {
            plan.send(Blocks.NONE, plan.peer(0));
            plan.receive(Blocks.NONE, plan.peer(0));
        }
        TreeBarrier.release(group);
    }
}
