package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Neighbours pair up, and each combines one half of the pair's operands. The pairs scan those halves in the same way. A pair's
 * result is its upper rank's, and what the next pair's lower rank lacks. Keeps rank order. Best for long vectors on many ranks.
 *
 * <p>Cost: 3·⌊lg p⌋·α + 3·n·β + 2·n·γ.
 *
 * @param first the lowest rank that takes part
 */
record HalvingScan(Planner plan, int first) {
    static void cut(Planner plan) {
        int parts = Integer.highestOneBit(plan.size());
        plan.cutVectorInto(parts);
        plan.runInSegments(Integer.numberOfTrailingZeros(parts) + 1);
    }

    /** Leaves in the output the combination of the operands of the ranks from {@code first} to this one. */
    void scan(Blocks operand) {
        scan(operand, plan.output(), 0, 1);
    }

    /** Scans among the ranks that lie so far apart, and have the part of the vector that begins at that block. */
    private void scan(Blocks operand, Blocks result, int start, int stride) {
        int rank = plan.rank();
        int place = (rank - first) / stride;
        int places = (plan.size() - first) / stride;
        boolean lower = place % 2 == 0;
        if ((place | 1) < places) {
            int half = operand.count() / 2;
            int partner = lower ? rank + stride : rank - stride;
            Blocks sum = lower ? plan.newScratch().slice(start, half) : result.share(1, 2);
            plan.send(operand.share(lower ? 1 : 0, 2), partner);
            plan.combine(operand.share(lower ? 0 : 1, 2), sum, partner);
            plan.fence();
            scan(sum, sum, lower ? start : start + half, 2 * stride);
            if ((place | 1) + 1 < places) {
                plan.send(sum, Math.max(rank, partner) + stride);
            }
            if (lower) {
                plan.send(sum, partner);
            } else {
                plan.receive(result.share(0, 2), partner);
            }
        }
        if (place == 0) {
            plan.copy(operand, result);
        } else if (lower) {
            plan.combine(operand.share(1, 2), result.share(1, 2), rank - stride);
            plan.combine(operand.share(0, 2), result.share(0, 2), rank - 2 * stride);
        }
        plan.fence();
    }
}
