package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/** The two passes round a ring of all ranks from which the algorithms for long messages are built. */
final class Ring {
    private Ring() {}

    /**
     * Leaves the reduced block {@code rank} in {@code sums}, and partial results in its other blocks. Combines out of
     * rank order. Needs at least two ranks.
     */
    static void reduceScatter(Planner plan, Blocks sums) {
        int rank = plan.rank();
        for (int round = 1; round < plan.size(); round++) {
            Blocks outgoing = round == 1 ? plan.input() : sums;
            int incoming = plan.wrap(rank - round - 1);
            plan.send(outgoing.share(plan.wrap(rank - round), plan.size()), plan.wrap(rank + 1));
            plan.combine(
                    plan.input().share(incoming, plan.size()), sums.share(incoming, plan.size()), plan.wrap(rank - 1));
            plan.fence();
        }
    }

    /** Passes the output's blocks round, from this rank holding only block {@code held} until it holds all. */
    static void allGather(Planner plan, int held) {
        allGather(plan, held, plan.output().share(plan.wrap(held), plan.size()));
    }

    /** The same, where that block lies elsewhere at first. It is copied to the output while the first round is under way. */
    static void allGather(Planner plan, int held, Blocks own) {
        for (int round = 0; round < plan.size(); round++) {
            if (round < plan.size() - 1) {
                plan.send(
                        round == 0 ? own : plan.output().share(plan.wrap(held - round), plan.size()),
                        plan.wrap(plan.rank() + 1));
                plan.receive(plan.output().share(plan.wrap(held - round - 1), plan.size()), plan.wrap(plan.rank() - 1));
            }
            if (round == 0) {
                plan.copy(own, plan.output().share(plan.wrap(held), plan.size()));
            }
            plan.fence();
        }
    }
}
