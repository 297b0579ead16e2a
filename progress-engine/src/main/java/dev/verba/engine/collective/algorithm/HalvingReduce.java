package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * {@link HalvingBroadcast} backwards: partners split what they have and each combines one half, and then the pieces are gathered.
 * Needs a commutative operation. Best for long messages, but for the longest on few ranks.
 *
 * <p>Cost: 2·⌈lg p⌉·α + about 2·n·β + n·γ.
 */
public final class HalvingReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(plan.size());
        plan.runInSegments();
        reduce(plan, Halves.ofAll(plan), plan.input(), plan.isRoot() ? plan.output() : plan.newScratch());
    }

    /** Leaves the range's shares, combined over its ranks, in its leader's {@code sums}. */
    private static void reduce(Planner plan, Halves range, Blocks operand, Blocks sums) {
        if (range.isSingle()) {
            plan.copy(range.sharesOf(operand), range.sharesOf(sums));
            return;
        }
        Halves own = range.own();
        Halves other = range.other();
        boolean combines = range.hasPartner() && !range.partnerLeads();
        if (!range.leads()) {
            plan.send(other.sharesOf(operand), range.partner());
        }
        if (combines) {
            plan.combine(own.sharesOf(operand), own.sharesOf(sums), range.partner());
        }
        plan.fence();
        reduce(plan, own, combines ? sums : operand, sums);
        if (range.leads()) {
            plan.combine(other.sharesOf(operand), other.sharesOf(sums), range.otherLeader());
        } else if (range.leadsUpperHalf()) {
            plan.send(own.sharesOf(sums), range.otherLeader());
        }
        plan.fence();
    }
}
