package dev.verba.tools.check;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Finds the ranks that can never go on. A rank that is not blocked may yet do anything, and so may one whose needs such
 * ranks could meet; those that are left wait only for each other.
 */
final class WaitGraph {
    private final Map<Integer, BlockedRank> blockedRanks;
    private final boolean buffering;
    private final SortedSet<Integer> stuck;

    /** With {@code buffering}, needs that only the tool insists on count as met. */
    WaitGraph(Map<Integer, BlockedRank> blockedRanks, boolean buffering) {
        this.blockedRanks = blockedRanks;
        this.buffering = buffering;
        stuck = new TreeSet<>(blockedRanks.keySet());
        boolean shrinking = true;
        while (shrinking) {
            shrinking = stuck.removeIf(this::canGoOn);
        }
    }

    SortedSet<Integer> stuck() {
        return stuck;
    }

    BlockedRank stateOf(int rank) {
        return Objects.requireNonNull(blockedRanks.get(rank));
    }

    /** {@return the needs of that rank's wait that will never be met} */
    List<Need> unmet(int rank, BlockedRank.Wait wait) {
        return wait.needs().stream().filter(need -> !canBeMet(rank, need)).toList();
    }

    /** {@return the stuck ranks that stand in the need's way} */
    List<Integer> culprits(Need need) {
        return need.ranks().stream()
                .filter(other ->
                        stuck.contains(other) && (need.kind() != Need.Kind.COLLECTIVE || isAbsent(other, need)))
                .toList();
    }

    private boolean canGoOn(int rank) {
        return stateOf(rank).waits().stream()
                .anyMatch(wait -> wait.anyWillDo()
                        ? wait.needs().stream().anyMatch(need -> canBeMet(rank, need))
                        : wait.needs().stream().allMatch(need -> canBeMet(rank, need)));
    }

    private boolean canBeMet(int rank, Need need) {
        if (buffering && need.artificial()) {
            return true;
        }
        return switch (need.kind()) {
            case MESSAGE -> need.ranks().stream().anyMatch(other -> !stuck.contains(other) || isUnderWay(other, rank));
            case RECEIPT -> {
                int other = need.ranks().getFirst();
                yield !stuck.contains(other) || !stateOf(other).unwanted().contains(need.number());
            }
            case COLLECTIVE -> need.ranks().stream().noneMatch(other -> stuck.contains(other) && isAbsent(other, need));
        };
    }

    /** {@return whether the one has sent something that the other did not know of} */
    private boolean isUnderWay(int from, int to) {
        long sent = stateOf(from).notesSent().getOrDefault(to, 0L);
        return sent != stateOf(to).notesRead().getOrDefault(from, 0L);
    }

    /** A rank that has forgotten the scope may have been there. */
    private boolean isAbsent(int rank, Need collective) {
        return stateOf(rank).collectivesEntered().getOrDefault(collective.scope(), Long.MAX_VALUE)
                <= collective.number();
    }
}
