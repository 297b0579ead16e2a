package dev.verba.engine.group;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the members that two groups share. */
final class Overlap {
    private Overlap() {}

    /** {@return disjoint lines from ranks in the first group to the same processes' ranks in the second} */
    static List<Line> between(Group first, Group second) {
        List<Line> firstLines = linesOf(first);
        List<Line> secondLines = linesOf(second);
        long pairs = (long) firstLines.size() * secondLines.size();
        if (pairs == 0 || pairs > (long) first.size() + second.size()) {
            return byMember(first, second);
        }
        List<Line> shared = new ArrayList<>();
        for (Line one : firstLines) {
            for (Line other : secondLines) {
                Line both = one.meet(other);
                if (both != null) {
                    shared.add(both);
                }
            }
        }
        return shared;
    }

    private static List<Line> linesOf(Group group) {
        List<Line> lines = new ArrayList<>();
        int start = 0;
        for (Run run : group.runs()) {
            run.addLines(start, lines);
            start += run.size();
        }
        return lines;
    }

    private static List<Line> byMember(Group first, Group second) {
        boolean firstIsSmaller = first.size() <= second.size();
        Group smaller = firstIsSmaller ? first : second;
        int[] peers = IntStream.range(0, smaller.size()).map(smaller::peer).toArray();
        int[] found = (firstIsSmaller ? second : first).ranksOf(peers);
        List<Line> shared = new ArrayList<>();
        for (int rank = 0; rank < found.length; rank++) {
            if (found[rank] != Group.ABSENT) {
                shared.add(firstIsSmaller ? Line.point(rank, found[rank]) : Line.point(found[rank], rank));
            }
        }
        return shared;
    }
}
