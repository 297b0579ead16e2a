package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Partners swap and combine whole vectors, at a distance that doubles every round. Keeps rank order. Best for short
 * messages.
 *
 * <p>Cost: ⌊lg p⌋·(α + n·β + n·γ), and two more messages if p is no power of two.
 */
public final class RecursiveDoublingAllReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        PowerOfTwoFold fold = PowerOfTwoFold.of(plan);
        if (fold.sitsOut()) {
            fold.sitOut(plan);
            return;
        }
        // A round cannot combine into what it is sending, so two buffers take turns and the last round fills the
        // output.
        int rounds = Integer.numberOfTrailingZeros(fold.players());
        Blocks spare = rounds > 1 || fold.standsIn() || plan.isInPlace() ? plan.newScratch() : Blocks.NONE;
        Blocks start = rounds % 2 == 0 ? plan.output() : spare;
        Blocks sum = fold.foldIn(plan, start);
        if (rounds == 0 || sum.equals(plan.output())) {
            plan.copy(sum, start);
            sum = start;
        }
        for (int round = 0; round < rounds; round++) {
            Blocks into = (rounds - round) % 2 == 1 ? plan.output() : spare;
            int partner = fold.partner(1 << round);
            plan.send(sum, partner);
            plan.combine(sum, into, partner);
            plan.fence();
            sum = into;
        }
        fold.handBack(plan);
    }
}
