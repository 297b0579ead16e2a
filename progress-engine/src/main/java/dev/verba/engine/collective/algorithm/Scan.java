package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Way;

/**
 * A scan by {@link DoublingScan}, {@link HalvingScan} or {@link ChainScan}. In an exclusive one, every rank first hands its input to the next, which
 * costs α + n·β, and all but the first scan what they got. Rank 0's output is then not touched.
 */
public record Scan(boolean exclusive, Way way) implements Algorithm {
    @Override
    public void plan(Planner plan) {
        if (way == Way.HALVING) {
            HalvingScan.cut(plan);
        } else {
            plan.cutVectorInto(1);
            plan.runInSegments();
        }
        if (!exclusive) {
            scan(plan, plan.input(), 0);
            return;
        }
        if (plan.rank() + 1 < plan.size()) {
            plan.send(plan.input(), plan.rank() + 1);
        }
        if (plan.rank() > 0) {
            Blocks operand = plan.isInPlace() ? plan.newScratch() : plan.output();
            plan.receive(operand, plan.rank() - 1);
            plan.fence();
            scan(plan, operand, 1);
        }
    }

    private void scan(Planner plan, Blocks operand, int first) {
        switch (way) {
            case WHOLE -> DoublingScan.scan(plan, operand, first);
            case HALVING -> new HalvingScan(plan, first).scan(operand);
            case RING -> ChainScan.scan(plan, operand, first);
        }
    }
}
