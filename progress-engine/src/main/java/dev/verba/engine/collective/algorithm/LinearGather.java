package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Every rank sends its block straight to the root, so no other rank need know its length.
 *
 * <p>Cost: (p − 1)·(α + n·β) at the root for blocks of n bytes, with the α of a batch overlapping.
 */
public final class LinearGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        if (!plan.isRoot()) {
            plan.send(plan.input().block(0), plan.peer(plan.root()));
            return;
        }
        for (int index = 0; index < plan.peerCount(); index++) {
            if (plan.peer(index) != plan.rank()) {
                plan.receive(plan.output().block(index), plan.peer(index));
            }
            if ((index + 1) % DirectExchange.PEERS_AT_ONCE == 0) {
                plan.fence();
            }
        }
        if (!plan.isBetweenGroups() && !plan.isInPlace()) {
            plan.copy(plan.input().block(0), plan.output().block(plan.rank()));
        }
    }
}
