package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * In every round the ranks pair off and swap blocks. It works in place, through one segment of scratch memory.
 *
 * <p>Cost: p·(α + n·β) for blocks of n bytes.
 */
public final class PairwiseAllToAll implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.runInSegments();
        for (int round = 0; round < plan.size(); round++) {
            int partner = plan.wrap(round - plan.rank());
            Blocks outgoing = plan.input().block(partner);
            Blocks incoming = plan.output().block(partner);
            if (partner == plan.rank()) {
                plan.copy(outgoing, incoming);
                continue;
            }
            if (plan.isInPlace()) {
                outgoing = plan.standIn(partner);
                plan.copy(incoming, outgoing);
            }
            plan.send(outgoing, partner);
            plan.receive(incoming, partner);
            plan.fence();
        }
    }
}
