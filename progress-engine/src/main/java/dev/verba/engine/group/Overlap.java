package dev.verba.engine.group;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the members that two groups share. */
final class Overlap {
    private Overlap() {}

    /** {@return disjoint lines from ranks in the first group to the same processes' ranks in the second} */
    static List<RankMapping> between(ProcessGroup first, ProcessGroup second) {
        List<RankMapping> firstLines = linesOf(first);
        List<RankMapping> secondLines = linesOf(second);
        long pairs = (long) firstLines.size() * secondLines.size();
        if (pairs == 0 || pairs > (long) first.size() + second.size()) {
            return byMember(first, second);
        }
        List<RankMapping> shared = new ArrayList<>();
        for (RankMapping one : firstLines) {
            for (RankMapping other : secondLines) {
                RankMapping both = one.meet(other);
                if (both != null) {
                    shared.add(both);
                }
            }
        }
        return shared;
    }

    private static List<RankMapping> linesOf(ProcessGroup group) {
        List<RankMapping> lines = new ArrayList<>();
        int start = 0;
        for (StridedRun run : group.runs()) {
            run.addLines(start, lines);
            start += run.size();
        }
        return lines;
    }

    private static List<RankMapping> byMember(ProcessGroup first, ProcessGroup second) {
        boolean firstIsSmaller = first.size() <= second.size();
        ProcessGroup smaller = firstIsSmaller ? first : second;
        int[] peers = IntStream.range(0, smaller.size()).map(smaller::peer).toArray();
        int[] found = (firstIsSmaller ? second : first).ranksOf(peers);
        List<RankMapping> shared = new ArrayList<>();
        for (int rank = 0; rank < found.length; rank++) {
            if (found[rank] != ProcessGroup.ABSENT) {
                shared.add(
                        firstIsSmaller ? RankMapping.point(rank, found[rank]) : RankMapping.point(found[rank], rank));
            }
        }
        return shared;
    }
}
