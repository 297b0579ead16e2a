package dev.verba.tools.profile;

import org.jspecify.annotations.Nullable;

/** Traffic from each rank to each. In a large job, one row or column stands for several ranks. */
final class TrafficGrid {
    private static final int MAX_SIDE = 128;

    final int ranks;
    final int ranksPerCell;
    final int side;
    private final RankProfile.@Nullable Link[] cells;

    TrafficGrid(int ranks) {
        this.ranks = ranks;
        this.ranksPerCell = Math.ceilDiv(ranks, MAX_SIDE);
        this.side = Math.ceilDiv(ranks, ranksPerCell);
        this.cells = new RankProfile.Link[side * side];
    }

    void add(int from, int to, RankProfile.Link link) {
        if (link.messages() > 0) {
            int index = from / ranksPerCell * side + to / ranksPerCell;
            RankProfile.Link earlier = cells[index];
            cells[index] = earlier == null ? link : earlier.plus(link);
        }
    }

    RankProfile.@Nullable Link at(int row, int column) {
        return cells[row * side + column];
    }

    long mostBytes() {
        long most = 0;
        for (RankProfile.Link cell : cells) {
            most = cell == null ? most : Math.max(most, cell.bytes());
        }
        return most;
    }

    /** {@return such as "rank 3" or "ranks 8 to 11"} */
    String ranksOf(int index) {
        int first = index * ranksPerCell;
        int last = Math.min(first + ranksPerCell, ranks) - 1;
        return first == last ? "rank " + first : "ranks " + first + " to " + last;
    }
}
