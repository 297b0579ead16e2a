package dev.verba.engine.group;

import java.util.List;

/** Peers at equal distances. */
final class StridedGroup extends ProcessGroup {
    private final int first;
    private final int stride;
    private final int size;

    StridedGroup(int first, int stride, int size) {
        this.first = first;
        this.stride = stride;
        this.size = size;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int peer(int rank) {
        return first + rank * stride;
    }

    @Override
    public int rankOf(int peer) {
        int rank = (peer - first) / stride;
        return rank >= 0 && rank < size && peer(rank) == peer ? rank : ABSENT;
    }

    @Override
    int searchCost() {
        return 1;
    }

    @Override
    List<StridedRun> runs() {
        return size == 0 ? List.of() : List.of(StridedRun.of(first, stride, size));
    }

    @Override
    void select(StridedRun ranks, GroupBuilder into) {
        into.add(ranks.scaled(peer(ranks.first()), stride));
    }
}
