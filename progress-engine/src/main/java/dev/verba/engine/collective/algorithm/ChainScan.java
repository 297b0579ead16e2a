package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each rank combines its operand with the result of the rank before it, and the segments follow each other down the chain. Keeps
 * rank order. Best for long vectors.
 *
 * <p>Cost: (k + p − 2)·(α + (n·β + n·γ)/k) for k segments.
 */
final class ChainScan {
    private ChainScan() {}

    /** Leaves in the output the combination of the operands of the ranks from {@code first} to this one. */
    static void scan(Planner plan, Blocks operand, int first) {
        if (plan.rank() > first) {
            plan.combine(operand, plan.output(), plan.rank() - 1);
            plan.fence();
        }
        if (plan.rank() + 1 < plan.size()) {
            plan.send(plan.rank() > first ? plan.output() : operand, plan.rank() + 1);
        }
        if (plan.rank() == first) {
            plan.copy(operand, plan.output());
        }
    }
}
