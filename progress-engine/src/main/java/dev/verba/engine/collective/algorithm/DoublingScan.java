package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each rank holds the combination of a run of ranks that ends at its own, and doubles it every round. Keeps rank
 * order.
 *
 * <p>Cost: ⌈lg p⌉·(α + n·β + n·γ).
 */
final class DoublingScan {
    private DoublingScan() {}

    /** Leaves in the output the combination of the operands of the ranks from {@code first} to this one. */
    static void scan(Planner plan, Blocks operand, int first) {
        Blocks sum = operand;
        Blocks spare = null;
        for (int distance = 1; distance < plan.size() - first; distance *= 2) {
            boolean sends = plan.rank() + distance < plan.size();
            if (sends) {
                plan.send(sum, plan.rank() + distance);
            }
            if (plan.rank() - distance >= first) {
                Blocks into = plan.output();
                // A round cannot combine into what it is sending.
                if (sends && sum.equals(into)) {
                    spare = spare != null ? spare : plan.newScratch();
                    into = spare;
                }
                plan.combine(sum, into, plan.rank() - distance);
                sum = into;
            }
            plan.fence();
        }
        plan.copy(sum, plan.output());
    }
}
