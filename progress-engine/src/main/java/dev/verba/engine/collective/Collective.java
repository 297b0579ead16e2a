package dev.verba.engine.collective;

import java.util.List;

/** The collective operations, by the names of their methods. */
public enum Collective {
    BARRIER("barrier"),
    BROADCAST("bcast"),
    GATHER("gather"),
    GATHER_V("gatherv"),
    SCATTER("scatter"),
    SCATTER_V("scatterv"),
    ALL_GATHER("allGather"),
    ALL_GATHER_V("allGatherv"),
    ALL_TO_ALL("allToAll"),
    ALL_TO_ALL_V("allToAllv"),
    ALL_TO_ALL_W("allToAllw"),
    REDUCE("reduce"),
    ALL_REDUCE("allReduce"),
    REDUCE_SCATTER("reduceScatter"),
    REDUCE_SCATTER_BLOCK("reduceScatterBlock"),
    SCAN("scan"),
    EXCLUSIVE_SCAN("exScan"),
    NEIGHBOUR_ALL_GATHER("neighborAllGather"),
    NEIGHBOUR_ALL_GATHER_V("neighborAllGatherv"),
    NEIGHBOUR_ALL_TO_ALL("neighborAllToAll"),
    NEIGHBOUR_ALL_TO_ALL_V("neighborAllToAllv"),
    NEIGHBOUR_ALL_TO_ALL_W("neighborAllToAllw"),
    HALO("exchangeHalo"),
    FACES("exchangeFaces");

    /** Those that have a choice of algorithms, and a parameter to force one. */
    static final List<Collective> TUNABLE = List.of(
            BARRIER,
            BROADCAST,
            GATHER,
            SCATTER,
            REDUCE,
            ALL_REDUCE,
            ALL_GATHER,
            ALL_TO_ALL,
            REDUCE_SCATTER,
            SCAN,
            EXCLUSIVE_SCAN);

    final String methodName;

    Collective(String methodName) {
        this.methodName = methodName;
    }

    boolean scattersSums() {
        return this == REDUCE_SCATTER || this == REDUCE_SCATTER_BLOCK;
    }

    /** {@return whether each block can go straight to the one rank that keeps it, so that no other need know its length} */
    boolean canTakeShortBlocks() {
        return switch (this) {
            case GATHER, GATHER_V, SCATTER, SCATTER_V, ALL_TO_ALL_V, ALL_TO_ALL_W -> true;
            case NEIGHBOUR_ALL_GATHER_V, NEIGHBOUR_ALL_TO_ALL_V, NEIGHBOUR_ALL_TO_ALL_W -> true;
            default -> false;
        };
    }
}
