package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The exclusive scan: every rank hands its input to the next, and all but the first scan what they got. Rank 0's
 * output is not touched. Keeps rank order.
 *
 * <p>Cost: α + n·β, and {@link DoublingScan} among p − 1 ranks.
 */
public final class ShiftedScan implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        if (plan.rank() + 1 < plan.size()) {
            plan.send(plan.input(), plan.rank() + 1);
        }
        if (plan.rank() > 0) {
            Blocks operand = plan.isInPlace() ? plan.newScratch() : plan.output();
            plan.receive(operand, plan.rank() - 1);
            plan.fence();
            DoublingScan.scan(plan, operand, 1);
        }
    }
}
