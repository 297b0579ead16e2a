package dev.verba.engine.group;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lists in ascending order the ranks that some disjoint lines cover, or those that they leave. Between the places where a
 * line begins or ends the ranks repeat a pattern, so only one period of it is worked out.
 */
final class Sweep {
    private final boolean keepCovered;
    private final List<RankMapping> active = new ArrayList<>();
    private final GroupBuilder kept = new GroupBuilder();

    private Sweep(boolean keepCovered) {
        this.keepCovered = keepCovered;
    }

    static ProcessGroup covered(List<RankMapping> lines, int size) {
        return new Sweep(true).run(lines, size);
    }

    static ProcessGroup uncovered(List<RankMapping> lines, int size) {
        return new Sweep(false).run(lines, size);
    }

    private ProcessGroup run(List<RankMapping> lines, int size) {
        List<RankMapping> waiting = lines.stream()
                .sorted(Comparator.comparingInt(RankMapping::firstRank))
                .toList();
        int next = 0;
        int from = 0;
        while (from < size) {
            if (next < waiting.size() && waiting.get(next).firstRank() == from) {
                active.add(waiting.get(next++));
            }
            int to = next < waiting.size() ? waiting.get(next).firstRank() : size;
            for (RankMapping line : active) {
                to = Math.min(to, line.lastRank() + 1);
            }
            addStretch(from, to);
            int reached = to;
            active.removeIf(line -> line.lastRank() < reached);
            from = to;
        }
        return kept.build();
    }

    private void addStretch(int from, int to) {
        int period = period(to - from);
        if (active.isEmpty() || period > (to - from) / 3) {
            add(from, to, kept);
            return;
        }
        int origin = afterWidestGap(coveredIn(from, from + period), period);
        int periods = (to - origin) / period;
        GroupBuilder onePeriod = new GroupBuilder();
        add(origin, origin + period, onePeriod);
        List<StridedRun> pattern = onePeriod.runs();
        add(from, origin, kept);
        if (pattern.size() == 1 && pattern.getFirst().blocks() == 1) {
            kept.add(pattern.getFirst().repeated(periods, period));
        } else if (!pattern.isEmpty()) {
            for (int i = 0; i < periods; i++) {
                for (StridedRun run : pattern) {
                    kept.add(run.scaled(run.first() + i * period, 1));
                }
            }
        }
        add(origin + periods * period, to, kept);
    }

    private int period(int limit) {
        long period = 1;
        for (RankMapping line : active) {
            period = Math.min(limit, period / RankMapping.gcd(period, line.rankStep()) * line.rankStep());
        }
        return (int) period;
    }

    /** A period that starts there is the likeliest to be a single run. */
    private static int afterWidestGap(int[] ranks, int period) {
        int origin = ranks[0];
        int widest = period - (ranks[ranks.length - 1] - ranks[0]);
        for (int i = 1; i < ranks.length; i++) {
            if (ranks[i] - ranks[i - 1] > widest) {
                widest = ranks[i] - ranks[i - 1];
                origin = ranks[i];
            }
        }
        return origin;
    }

    private void add(int from, int to, GroupBuilder into) {
        int gap = from;
        for (int rank : coveredIn(from, to)) {
            if (keepCovered) {
                into.add(rank);
            } else if (gap < rank) {
                into.add(StridedRun.of(gap, 1, rank - gap));
            }
            gap = rank + 1;
        }
        if (!keepCovered && gap < to) {
            into.add(StridedRun.of(gap, 1, to - gap));
        }
    }

    private int[] coveredIn(int from, int to) {
        IntStream.Builder ranks = IntStream.builder();
        for (RankMapping line : active) {
            long first = (long) from + Math.floorMod(line.firstRank() - from, line.rankStep());
            for (long rank = first; rank < to; rank += line.rankStep()) {
                ranks.add((int) rank);
            }
        }
        return ranks.build().sorted().toArray();
    }
}
