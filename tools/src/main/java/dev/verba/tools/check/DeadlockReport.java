package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Explains a deadlock: who waits for whom, and whether buffering would have hidden it. */
final class DeadlockReport {
    private static final int MAX_NEEDS = 4;

    private final WaitGraph graph;
    private final List<Need> unmet = new ArrayList<>();

    private DeadlockReport(WaitGraph graph) {
        this.graph = graph;
    }

    /** Takes the states of ranks that are all stuck. */
    static String of(Map<Integer, BlockedRank> blockedRanks) {
        DeadlockReport report = new DeadlockReport(new WaitGraph(blockedRanks, false));
        Map<Integer, String> waits = new LinkedHashMap<>();
        report.culpritsFirst().forEach(rank -> waits.put(rank, report.waitsOf(rank)));
        boolean hidden = new WaitGraph(blockedRanks, true).stuck().isEmpty();
        boolean nearMiss =
                report.unmet.stream().anyMatch(need -> !need.nearMisses().isEmpty());
        return (hidden && !nearMiss ? "deadlock that only buffering hides: " : "deadlock: ")
                + ReportText.ranks(blockedRanks.keySet()) + " can never go on." + ReportText.byRanks(waits)
                + report.advice(hidden, nearMiss);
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

    private String advice(boolean hidden, boolean nearMiss) {
        boolean sending = unmet.stream().anyMatch(need -> need.kind() == Need.Kind.RECEIPT);
        String remedy = "\nPost the receive first, or use sendRecv, iSend or bSend.";
        if (!hidden) {
            return sending && !nearMiss ? remedy : "";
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
