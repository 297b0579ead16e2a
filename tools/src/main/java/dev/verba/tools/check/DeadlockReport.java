package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Explains a deadlock: who waits for whom, and whether buffering would have hidden it. */
final class DeadlockReport {
    private static final int MAX_NEEDS = 4;

    private final WaitGraph graph;
    private final List<Need> unmet = new ArrayList<>();

    /** For each call of a collective that waits, the ranks that have not come. The wait at the end is left out. */
    private final Map<String, Set<Integer>> absentees = new LinkedHashMap<>();

    private final String waits;
    private final boolean hidden;
    private final boolean nearMiss;

    /** Takes the states of ranks that are all stuck. */
    DeadlockReport(Map<Integer, BlockedRank> blockedRanks) {
        graph = new WaitGraph(blockedRanks, false);
        Map<Integer, String> waitsOfRank = new LinkedHashMap<>();
        culpritsFirst().forEach(rank -> waitsOfRank.put(rank, waitsOf(rank)));
        waits = ReportText.ranks(blockedRanks.keySet()) + " can never go on." + ReportText.byRanks(waitsOfRank);
        hidden = new WaitGraph(blockedRanks, true).stuck().isEmpty()
                && absentees.values().stream().flatMap(Set::stream).noneMatch(this::isAtItsEnd);
        nearMiss = unmet.stream().anyMatch(need -> !need.nearMisses().isEmpty());
    }

    private boolean isAtItsEnd(int rank) {
        return graph.stateOf(rank).waits().stream()
                .flatMap(wait -> wait.needs().stream())
                .anyMatch(need -> need.kind() == Need.Kind.COLLECTIVE && !need.isForProgramsCollective());
    }

    /** {@return whether it is not known yet if a collective was skipped, or only comes later} */
    boolean needsTrial() {
        return hidden && !nearMiss && !absentees.isEmpty();
    }

    Note.Trial trialOf(int rank) {
        List<CollectiveId> awaited = graph.stateOf(rank).waits().stream()
                .flatMap(wait -> graph.unmet(rank, wait).stream())
                .filter(Need::isForProgramsCollective)
                .map(need -> new CollectiveId(need.scope(), need.number()))
                .toList();
        return new Note.Trial(awaited, text(), "deadlock: " + waits + skipped());
    }

    String text() {
        return (hidden && !nearMiss ? "deadlock that only buffering hides: " : "deadlock: ") + waits + advice();
    }

    private String skipped() {
        return ReportText.lines(
                        absentees.entrySet(),
                        MAX_NEEDS,
                        "\n",
                        absent -> "R" + ReportText.ranks(absent.getValue()).substring(1) + " skipped the collective "
                                + absent.getKey() + ".")
                + "\nEvery rank must call it, and before it waits for a rank that is in it.";
    }

    /** In a long list, the ranks that others wait for are the ones to show. */
    private List<Integer> culpritsFirst() {
        Map<Integer, Integer> waiters = new TreeMap<>();
        for (int rank : graph.stuck()) {
            for (BlockedRank.Wait wait : graph.stateOf(rank).waits()) {
                graph.unmet(rank, wait).stream()
                        .flatMap(need -> graph.culprits(need).stream())
                        .forEach(culprit -> waiters.merge(culprit, 1, Integer::sum));
            }
        }
        List<Integer> ranks = new ArrayList<>(graph.stuck());
        ranks.sort((one, other) -> Boolean.compare(waiters.containsKey(other), waiters.containsKey(one)));
        return ranks;
    }

    private String waitsOf(int rank) {
        List<String> threads = new ArrayList<>();
        for (BlockedRank.Wait wait : graph.stateOf(rank).waits()) {
            List<Need> needs = graph.unmet(rank, wait);
            unmet.addAll(needs);
            needs.stream()
                    .filter(Need::isForProgramsCollective)
                    .forEach(need -> absentees
                            .computeIfAbsent(need.call(), _ -> new TreeSet<>())
                            .addAll(graph.culprits(need)));
            String choice = wait.anyWillDo() && needs.size() > 1 ? ", for any one of these:" : "";
            threads.add("in " + wait.call() + choice + ReportText.lines(needs, MAX_NEEDS, "\n    ", this::describe));
        }
        return " " + threads.getFirst()
                + ReportText.lines(threads.subList(1, threads.size()), MAX_NEEDS, "\n  and ", text -> text);
    }

    private String describe(Need need) {
        String absent = need.kind() == Need.Kind.COLLECTIVE ? ReportText.ranks(graph.culprits(need)) : "";
        return "waiting for " + absent + need.text()
                + ReportText.lines(need.nearMisses(), MAX_NEEDS, "\n      ", m -> m);
    }

    private String advice() {
        boolean sending = unmet.stream().anyMatch(need -> need.kind() == Need.Kind.RECEIPT);
        String remedy = "\nPost the receive first, or use sendRecv, iSend or bSend.";
        if (!hidden) {
            return nearMiss ? "" : !absentees.isEmpty() ? skipped() : sending ? remedy : "";
        }
        if (unmet.stream().noneMatch(need -> need.artificial() && need.kind() == Need.Kind.RECEIPT)) {
            return "\nA collective may return before all ranks have called it, while its data is short, but need not."
                    + "\nMake the calls in an order that works if it waits.";
        }
        return (nearMiss ? "\nIf those messages are as intended, only buffering hides this deadlock." : "")
                + "\nWithout this tool a short send returns before its receive is posted, but a long one does not."
                + remedy;
    }
}
