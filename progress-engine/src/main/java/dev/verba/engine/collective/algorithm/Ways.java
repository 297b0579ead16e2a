package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Way;

/** The algorithm that goes each {@link Way}, for one that has teams do parts of its work. */
final class Ways {
    private Ways() {}

    static Algorithm broadcast(Way way) {
        return switch (way) {
            case WHOLE -> new BinomialBroadcast();
            case HALVING -> new HalvingBroadcast();
            case RING -> new ScatterRingBroadcast();
        };
    }

    static Algorithm reduce(Way way) {
        return switch (way) {
            case WHOLE -> new BinomialReduce();
            case HALVING -> new HalvingReduce();
            case RING -> new RingReduce();
        };
    }

    static Algorithm allReduce(Way way) {
        return switch (way) {
            case WHOLE -> new RecursiveDoublingAllReduce();
            case HALVING -> new HalvingDoublingAllReduce();
            case RING -> new RingAllReduce();
        };
    }

    /** Cuts the vector finely enough for the teams on hosts and between them. */
    static void cutForHosts(Planner plan) {
        boolean cutWithin = plan.withinHosts() != Way.WHOLE;
        plan.cutVectorInto(
                cutWithin
                        ? plan.size()
                        : plan.betweenHosts() != Way.WHOLE ? plan.hosts().count() : 1);
    }
}
