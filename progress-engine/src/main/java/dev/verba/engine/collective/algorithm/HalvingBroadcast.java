package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Scatters the data by halving the ranks again and again; then partners swap what they have, which doubles it every round. Best
 * for long messages, but for the longest on few ranks.
 *
 * <p>Cost: 2·⌈lg p⌉·α + about 2·n·β. Each rank receives each byte once.
 */
public final class HalvingBroadcast implements Algorithm {
    /** Segments keep the data in the cache, but on more ranks they would be cut too fine. */
    private static final int MOST_SEGMENTED_RANKS = 32;

    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(plan.size());
        if (plan.size() <= MOST_SEGMENTED_RANKS) {
            plan.runInSegments();
        }
        spread(plan, Halves.ofAll(plan), plan.output());
    }

    private static void spread(Planner plan, Halves range, Blocks data) {
        if (range.isSingle()) {
            return;
        }
        Blocks own = range.own().sharesOf(data);
        Blocks other = range.other().sharesOf(data);
        if (range.leads()) {
            plan.send(other, range.otherLeader());
        } else if (range.leadsUpperHalf()) {
            plan.receive(own, range.otherLeader());
        }
        plan.fence();
        spread(plan, range.own(), data);
        if (range.hasPartner() && !range.partnerLeads()) {
            plan.send(own, range.partner());
        }
        if (!range.leads()) {
            plan.receive(other, range.partner());
        }
        plan.fence();
    }
}
