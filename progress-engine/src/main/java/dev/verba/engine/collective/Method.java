package dev.verba.engine.collective;

import dev.verba.engine.collective.algorithm.BinomialBroadcast;
import dev.verba.engine.collective.algorithm.BinomialReduce;
import dev.verba.engine.collective.algorithm.DirectAllToAll;
import dev.verba.engine.collective.algorithm.DisseminationBarrier;
import dev.verba.engine.collective.algorithm.DoublingAllGather;
import dev.verba.engine.collective.algorithm.HalvingDoublingAllReduce;
import dev.verba.engine.collective.algorithm.PairwiseAllToAll;
import dev.verba.engine.collective.algorithm.RecursiveDoublingAllReduce;
import dev.verba.engine.collective.algorithm.RingAllGather;
import dev.verba.engine.collective.algorithm.RingAllReduce;
import dev.verba.engine.collective.algorithm.RingReduce;
import dev.verba.engine.collective.algorithm.ScatterRingBroadcast;
import dev.verba.engine.collective.schedule.Algorithm;

/** Every algorithm, with the collective that it serves and the name by which a parameter forces it. */
enum Method {
    BARRIER_DISSEMINATION(Collective.BARRIER, "dissemination"),
    BROADCAST_BINOMIAL(Collective.BROADCAST, "binomial"),
    BROADCAST_SCATTER_RING(Collective.BROADCAST, "scatter_ring"),
    REDUCE_BINOMIAL(Collective.REDUCE, "binomial"),
    REDUCE_RING(Collective.REDUCE, "ring"),
    ALL_REDUCE_RECURSIVE_DOUBLING(Collective.ALL_REDUCE, "recursive_doubling"),
    ALL_REDUCE_HALVING_DOUBLING(Collective.ALL_REDUCE, "halving_doubling"),
    ALL_REDUCE_RING(Collective.ALL_REDUCE, "ring"),
    ALL_GATHER_DOUBLING(Collective.ALL_GATHER, "doubling"),
    ALL_GATHER_RING(Collective.ALL_GATHER, "ring"),
    ALL_TO_ALL_DIRECT(Collective.ALL_TO_ALL, "direct"),
    ALL_TO_ALL_PAIRWISE(Collective.ALL_TO_ALL, "pairwise");

    final Collective collective;
    final String label;

    Method(Collective collective, String label) {
        this.collective = collective;
        this.label = label;
    }

    /** Made on demand, so that a rank loads only the algorithms that it uses. */
    Algorithm algorithm() {
        return switch (this) {
            case BARRIER_DISSEMINATION -> new DisseminationBarrier();
            case BROADCAST_BINOMIAL -> new BinomialBroadcast();
            case BROADCAST_SCATTER_RING -> new ScatterRingBroadcast();
            case REDUCE_BINOMIAL -> new BinomialReduce();
            case REDUCE_RING -> new RingReduce();
            case ALL_REDUCE_RECURSIVE_DOUBLING -> new RecursiveDoublingAllReduce();
            case ALL_REDUCE_HALVING_DOUBLING -> new HalvingDoublingAllReduce();
            case ALL_REDUCE_RING -> new RingAllReduce();
            case ALL_GATHER_DOUBLING -> new DoublingAllGather();
            case ALL_GATHER_RING -> new RingAllGather();
            case ALL_TO_ALL_DIRECT -> new DirectAllToAll();
            case ALL_TO_ALL_PAIRWISE -> new PairwiseAllToAll();
        };
    }

    /** {@return whether it gives the right answer for such a call} */
    boolean suits(int size, boolean commutative, boolean inPlace) {
        return switch (this) {
            case REDUCE_RING, ALL_REDUCE_RING -> size > 1 && commutative;
            case ALL_REDUCE_HALVING_DOUBLING -> size > 1;
            case ALL_TO_ALL_DIRECT -> !inPlace;
            default -> true;
        };
    }
}
