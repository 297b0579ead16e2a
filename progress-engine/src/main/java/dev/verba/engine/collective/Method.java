package dev.verba.engine.collective;

import dev.verba.engine.collective.algorithm.BinomialBroadcast;
import dev.verba.engine.collective.algorithm.BinomialGather;
import dev.verba.engine.collective.algorithm.BinomialReduce;
import dev.verba.engine.collective.algorithm.BinomialScatter;
import dev.verba.engine.collective.algorithm.BruckAllToAll;
import dev.verba.engine.collective.algorithm.DirectAllToAll;
import dev.verba.engine.collective.algorithm.DisseminationBarrier;
import dev.verba.engine.collective.algorithm.DoublingAllGather;
import dev.verba.engine.collective.algorithm.HalvingBroadcast;
import dev.verba.engine.collective.algorithm.HalvingDoublingAllReduce;
import dev.verba.engine.collective.algorithm.HalvingReduce;
import dev.verba.engine.collective.algorithm.HostAwareAllGather;
import dev.verba.engine.collective.algorithm.HostAwareAllReduce;
import dev.verba.engine.collective.algorithm.HostAwareAllToAll;
import dev.verba.engine.collective.algorithm.HostAwareBarrier;
import dev.verba.engine.collective.algorithm.HostAwareBroadcast;
import dev.verba.engine.collective.algorithm.HostAwareReduce;
import dev.verba.engine.collective.algorithm.HostAwareReduceScatter;
import dev.verba.engine.collective.algorithm.IntergroupAllGather;
import dev.verba.engine.collective.algorithm.IntergroupAllReduce;
import dev.verba.engine.collective.algorithm.IntergroupBarrier;
import dev.verba.engine.collective.algorithm.IntergroupBroadcast;
import dev.verba.engine.collective.algorithm.IntergroupReduce;
import dev.verba.engine.collective.algorithm.IntergroupReduceScatter;
import dev.verba.engine.collective.algorithm.KeepingReduceScatter;
import dev.verba.engine.collective.algorithm.LanesAllGather;
import dev.verba.engine.collective.algorithm.LanesAllReduce;
import dev.verba.engine.collective.algorithm.LinearGather;
import dev.verba.engine.collective.algorithm.LinearScatter;
import dev.verba.engine.collective.algorithm.PairwiseAllToAll;
import dev.verba.engine.collective.algorithm.PairwiseReduceScatter;
import dev.verba.engine.collective.algorithm.RecursiveDoublingAllReduce;
import dev.verba.engine.collective.algorithm.RelayedAllToAll;
import dev.verba.engine.collective.algorithm.RingAllGather;
import dev.verba.engine.collective.algorithm.RingAllReduce;
import dev.verba.engine.collective.algorithm.RingReduce;
import dev.verba.engine.collective.algorithm.Scan;
import dev.verba.engine.collective.algorithm.ScatterRingBroadcast;
import dev.verba.engine.collective.algorithm.StarAllReduce;
import dev.verba.engine.collective.algorithm.TreeBarrier;
import dev.verba.engine.collective.algorithm.TwoTrees;
import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Participants;
import dev.verba.engine.collective.schedule.Way;
import org.jspecify.annotations.Nullable;

/** Every algorithm. One of several for a collective has the name by which a parameter forces it. */
enum Method {
    BARRIER_DISSEMINATION(Collective.BARRIER, "dissemination"),
    BARRIER_TREE(Collective.BARRIER, "tree"),
    BARRIER_HOST_AWARE(Collective.BARRIER, "host_aware"),
    BROADCAST_BINOMIAL(Collective.BROADCAST, "binomial"),
    BROADCAST_HALVING(Collective.BROADCAST, "halving"),
    BROADCAST_SCATTER_RING(Collective.BROADCAST, "scatter_ring"),
    BROADCAST_TWO_TREES(Collective.BROADCAST, "two_trees"),
    BROADCAST_HOST_AWARE(Collective.BROADCAST, "host_aware"),
    REDUCE_BINOMIAL(Collective.REDUCE, "binomial"),
    REDUCE_HALVING(Collective.REDUCE, "halving"),
    REDUCE_RING(Collective.REDUCE, "ring"),
    REDUCE_TWO_TREES(Collective.REDUCE, "two_trees"),
    REDUCE_HOST_AWARE(Collective.REDUCE, "host_aware"),
    ALL_REDUCE_RECURSIVE_DOUBLING(Collective.ALL_REDUCE, "recursive_doubling"),
    ALL_REDUCE_HALVING_DOUBLING(Collective.ALL_REDUCE, "halving_doubling"),
    ALL_REDUCE_RING(Collective.ALL_REDUCE, "ring"),
    ALL_REDUCE_STAR(Collective.ALL_REDUCE, "star"),
    ALL_REDUCE_HOST_AWARE(Collective.ALL_REDUCE, "host_aware"),
    ALL_REDUCE_LANES(Collective.ALL_REDUCE, "lanes"),
    ALL_GATHER_DOUBLING(Collective.ALL_GATHER, "doubling"),
    ALL_GATHER_RING(Collective.ALL_GATHER, "ring"),
    ALL_GATHER_HOST_AWARE(Collective.ALL_GATHER, "host_aware"),
    ALL_GATHER_LANES(Collective.ALL_GATHER, "lanes"),
    ALL_TO_ALL_BRUCK(Collective.ALL_TO_ALL, "bruck"),
    ALL_TO_ALL_DIRECT(Collective.ALL_TO_ALL, "direct"),
    ALL_TO_ALL_PAIRWISE(Collective.ALL_TO_ALL, "pairwise"),
    ALL_TO_ALL_HOST_AWARE(Collective.ALL_TO_ALL, "host_aware"),
    ALL_TO_ALL_RELAYED(Collective.ALL_TO_ALL, "relayed"),
    REDUCE_SCATTER_DOUBLING(Collective.REDUCE_SCATTER, "doubling"),
    REDUCE_SCATTER_HALVING(Collective.REDUCE_SCATTER, "halving"),
    REDUCE_SCATTER_PAIRWISE(Collective.REDUCE_SCATTER, "pairwise"),
    REDUCE_SCATTER_HOST_AWARE(Collective.REDUCE_SCATTER, "host_aware"),
    GATHER_LINEAR(Collective.GATHER, "linear"),
    GATHER_BINOMIAL(Collective.GATHER, "binomial"),
    SCATTER_LINEAR(Collective.SCATTER, "linear"),
    SCATTER_BINOMIAL(Collective.SCATTER, "binomial"),
    SCAN_DOUBLING(Collective.SCAN, "doubling"),
    SCAN_HALVING(Collective.SCAN, "halving"),
    SCAN_CHAIN(Collective.SCAN, "chain"),
    EXCLUSIVE_SCAN_DOUBLING(Collective.EXCLUSIVE_SCAN, "doubling"),
    EXCLUSIVE_SCAN_HALVING(Collective.EXCLUSIVE_SCAN, "halving"),
    EXCLUSIVE_SCAN_CHAIN(Collective.EXCLUSIVE_SCAN, "chain"),
    INTERGROUP_BARRIER,
    INTERGROUP_BROADCAST,
    INTERGROUP_REDUCE,
    INTERGROUP_ALL_REDUCE,
    INTERGROUP_ALL_GATHER,
    INTERGROUP_REDUCE_SCATTER;

    final @Nullable Collective collective;
    final String label;
    final boolean hostAware;

    Method(@Nullable Collective collective, String label) {
        this.collective = collective;
        this.label = label;
        this.hostAware = label.equals("host_aware") || label.equals("lanes");
    }

    Method() {
        this(null, "");
    }

    /** Made on demand, so that a rank links only the algorithms that it uses. */
    Algorithm algorithm() {
        return switch (this) {
            case BARRIER_DISSEMINATION -> new DisseminationBarrier();
            case BARRIER_TREE -> new TreeBarrier();
            case BARRIER_HOST_AWARE -> new HostAwareBarrier();
            case BROADCAST_BINOMIAL -> new BinomialBroadcast();
            case BROADCAST_HALVING -> new HalvingBroadcast();
            case BROADCAST_SCATTER_RING -> new ScatterRingBroadcast();
            case BROADCAST_TWO_TREES -> TwoTrees::broadcast;
            case BROADCAST_HOST_AWARE -> new HostAwareBroadcast();
            case REDUCE_BINOMIAL -> new BinomialReduce();
            case REDUCE_HALVING -> new HalvingReduce();
            case REDUCE_RING -> new RingReduce();
            case REDUCE_TWO_TREES -> TwoTrees::reduce;
            case REDUCE_HOST_AWARE -> new HostAwareReduce();
            case ALL_REDUCE_RECURSIVE_DOUBLING -> new RecursiveDoublingAllReduce();
            case ALL_REDUCE_HALVING_DOUBLING -> new HalvingDoublingAllReduce();
            case ALL_REDUCE_RING -> new RingAllReduce();
            case ALL_REDUCE_STAR -> new StarAllReduce();
            case ALL_REDUCE_HOST_AWARE -> new HostAwareAllReduce();
            case ALL_REDUCE_LANES -> new LanesAllReduce();
            case ALL_GATHER_DOUBLING -> new DoublingAllGather();
            case ALL_GATHER_RING -> new RingAllGather();
            case ALL_GATHER_HOST_AWARE -> new HostAwareAllGather();
            case ALL_GATHER_LANES -> new LanesAllGather();
            case ALL_TO_ALL_BRUCK -> new BruckAllToAll();
            case ALL_TO_ALL_DIRECT -> new DirectAllToAll();
            case ALL_TO_ALL_PAIRWISE -> new PairwiseAllToAll();
            case ALL_TO_ALL_HOST_AWARE -> new HostAwareAllToAll();
            case ALL_TO_ALL_RELAYED -> new RelayedAllToAll();
            case REDUCE_SCATTER_DOUBLING -> new KeepingReduceScatter(Way.WHOLE);
            case REDUCE_SCATTER_HALVING -> new KeepingReduceScatter(Way.HALVING);
            case REDUCE_SCATTER_PAIRWISE -> new PairwiseReduceScatter();
            case REDUCE_SCATTER_HOST_AWARE -> new HostAwareReduceScatter();
            case GATHER_LINEAR -> new LinearGather();
            case GATHER_BINOMIAL -> new BinomialGather();
            case SCATTER_LINEAR -> new LinearScatter();
            case SCATTER_BINOMIAL -> new BinomialScatter();
            case SCAN_DOUBLING -> new Scan(false, Way.WHOLE);
            case SCAN_HALVING -> new Scan(false, Way.HALVING);
            case SCAN_CHAIN -> new Scan(false, Way.RING);
            case EXCLUSIVE_SCAN_DOUBLING -> new Scan(true, Way.WHOLE);
            case EXCLUSIVE_SCAN_HALVING -> new Scan(true, Way.HALVING);
            case EXCLUSIVE_SCAN_CHAIN -> new Scan(true, Way.RING);
            case INTERGROUP_BARRIER -> new IntergroupBarrier();
            case INTERGROUP_BROADCAST -> new IntergroupBroadcast();
            case INTERGROUP_REDUCE -> new IntergroupReduce();
            case INTERGROUP_ALL_REDUCE -> new IntergroupAllReduce();
            case INTERGROUP_ALL_GATHER -> new IntergroupAllGather();
            case INTERGROUP_REDUCE_SCATTER -> new IntergroupReduceScatter();
        };
    }

    /** {@return whether it gives the right answer for such a call} */
    boolean suits(Participants members, boolean commutative, boolean inPlace) {
        return switch (this) {
            case REDUCE_HALVING, REDUCE_RING, ALL_REDUCE_RING -> members.size() > 1 && commutative;
            case REDUCE_TWO_TREES, ALL_REDUCE_HALVING_DOUBLING, ALL_REDUCE_STAR, REDUCE_SCATTER_HALVING ->
                members.size() > 1;
            case ALL_REDUCE_LANES ->
                members.hosts().count() > 1
                        && members.hosts().largestSize() > 1
                        && members.hosts().areEquallyLarge()
                        && (commutative || members.hosts().areConsecutive());
            case ALL_GATHER_LANES ->
                members.hosts().areEquallyLarge() && members.hosts().areConsecutive();
            case ALL_TO_ALL_DIRECT -> !inPlace;
            default -> !hostAware || commutative || members.hosts().areConsecutive();
        };
    }
}
