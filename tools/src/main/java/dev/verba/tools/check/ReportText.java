package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import mpi.MPI;

/** Phrases that several findings share. */
final class ReportText {
    private static final int MAX_RANGES = 12;
    private static final int MAX_ENTRIES = 16;

    private ReportText() {}

    /** {@return "rank 2", or "ranks 0, 2-5"} */
    static String ranks(Collection<Integer> ranks) {
        TreeSet<Integer> left = new TreeSet<>(ranks);
        String noun = left.size() == 1 ? "rank " : "ranks ";
        List<String> ranges = new ArrayList<>();
        while (!left.isEmpty() && ranges.size() < MAX_RANGES) {
            int first = left.removeFirst();
            int last = first;
            while (left.remove(last + 1)) {
                last++;
            }
            ranges.add(first == last ? "" + first : first + (last == first + 1 ? ", " : "-") + last);
        }
        return noun + String.join(", ", ranges) + (left.isEmpty() ? "" : " and " + left.size() + " more");
    }

    /** {@return an indented line for each text, which names the ranks that it is true of} */
    static String byRanks(Map<Integer, String> textOfRank) {
        Map<String, List<Integer>> ranksOfText = new LinkedHashMap<>();
        textOfRank.forEach((rank, text) ->
                ranksOfText.computeIfAbsent(text, _ -> new ArrayList<>()).add(rank));
        return lines(ranksOfText.entrySet(), MAX_ENTRIES, "\n  ", entry -> ranks(entry.getValue()) + entry.getKey());
    }

    /** {@return the first few entries, each after the indent, and how many more there are} */
    static <T> String lines(Collection<T> entries, int limit, String indent, Function<T, String> line) {
        StringBuilder text = new StringBuilder();
        entries.stream().limit(limit).forEach(entry -> text.append(indent).append(line.apply(entry)));
        return entries.size() > limit ? text + indent + "... " + (entries.size() - limit) + " more" : text.toString();
    }

    static String tag(int tag) {
        return tag == MPI.ANY_TAG ? "any tag" : "tag " + tag;
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
