package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Planner;

/** Every rank sends straight to every peer, to several at a time and to each in a different turn. */
final class DirectExchange {
    static final int PEERS_AT_ONCE = 16;

    private DirectExchange() {}

    /** Fills each block of the output from its peer. Each peer gets its own block of the input, or all the first. */
    static void plan(Planner plan, boolean sameForAll) {
        int rank = plan.rank();
        // Two groups of different sizes must agree on the turns.
        int turns = Math.max(plan.size(), plan.peerCount());
        for (int distance = plan.isBetweenGroups() ? 0 : 1; distance < turns; distance++) {
            int to = (rank + distance) % turns;
            int from = Math.floorMod(rank - distance, turns);
            if (to < plan.peerCount()) {
                plan.send(plan.input().block(sameForAll ? 0 : to), plan.peer(to));
            }
            if (from < plan.peerCount()) {
                plan.receive(plan.output().block(from), plan.peer(from));
            }
            if (distance > 0 && distance % PEERS_AT_ONCE == 0) {
                plan.fence();
            }
        }
        if (!plan.isBetweenGroups()) {
            plan.copy(plan.input().block(sameForAll ? 0 : rank), plan.output().block(rank));
        }
    }
}
