package dev.verba.engine.group;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Ranks that a user has named, singly or by the stride, and which may therefore repeat. */
public final class RankRanges {
    private final List<StridedRun> runs = new ArrayList<>();
    private long total;

    /** The stride is not 0, the count is positive, and no rank is negative. */
    public void add(int first, int stride, int count) {
        runs.add(StridedRun.of(first, stride, count));
        total += count;
    }

    /** {@return a rank that is named twice, if any is} Every rank is below {@code size}. */
    public OptionalInt repeated(int size) {
        return (long) runs.size() * runs.size() <= Math.min(total, size) ? repeatedByPair() : repeatedByRank(size);
    }

    private OptionalInt repeatedByPair() {
        List<RankMapping> lines = new ArrayList<>();
        runs.forEach(run -> run.addLines(0, lines));
        for (int i = 0; i < lines.size(); i++) {
            for (int j = 0; j < i; j++) {
                RankMapping both = lines.get(i).meet(lines.get(j));
                if (both != null) {
                    return OptionalInt.of(runs.get(i).at(both.firstRank()));
                }
            }
        }
        return OptionalInt.empty();
    }

    private OptionalInt repeatedByRank(int size) {
        int[] ranks = runs.stream()
                .flatMapToInt(run -> IntStream.range(0, run.size()).map(run::at))
                .limit(size + 1L)
                .sorted()
                .toArray();
        return IntStream.range(1, ranks.length)
                .filter(i -> ranks[i] == ranks[i - 1])
                .map(i -> ranks[i])
                .findFirst();
    }

    /** {@return the ranks, none of which may repeat, for {@link ProcessGroup#include} or {@link ProcessGroup#exclude}} */
    public ProcessGroup toGroup() {
        GroupBuilder builder = new GroupBuilder();
        runs.forEach(builder::add);
        return builder.build();
    }
}
