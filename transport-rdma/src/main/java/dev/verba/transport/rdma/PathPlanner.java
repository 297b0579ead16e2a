package dev.verba.transport.rdma;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides which pairs of ports a link tries, and in what order. Both ends have the same facts, and so decide alike. */
final class PathPlanner {
    /** A port with a quarter of the rate or less is taken for a management network, which is no place for bulk data. */
    private static final int SLOWEST_RAIL_DIVISOR = 4;

    /** A port on two failed paths is likely to be the cause. */
    private static final int FAILURES_TO_BLAME = 2;

    /** A pair of ports, by their places in the two ends' offers. */
    record Pair(int here, int there) {}

    private final List<PortOffer> mine;
    private final List<PortOffer> theirs;
    private final List<Pair> untried = new ArrayList<>();
    private final Set<Pair> failed = new HashSet<>();
    private final Set<Pair> doubtful = new HashSet<>();
    private final Comparator<Pair> bestFirst;

    /** The end that leads has its way where the two ends' wishes weigh the same. */
    PathPlanner(List<PortOffer> mine, List<PortOffer> theirs, List<Pair> possible, boolean leads) {
        this.mine = mine;
        this.theirs = theirs;
        untried.addAll(possible);
        bestFirst = Comparator.<Pair, Boolean>comparing(doubtful::contains)
                .thenComparingInt(this::portsToBlame)
                .thenComparingInt(pair -> here(pair).grade() + there(pair).grade())
                .thenComparing(pair -> !here(pair).sharesSubnetWith(there(pair)))
                .thenComparingLong(pair -> failuresHere(pair) + failuresThere(pair))
                .thenComparingInt(pair -> pair.here() + pair.there())
                .thenComparingInt(pair -> leads ? pair.here() : pair.there());
    }

    PortOffer here(Pair pair) {
        return mine.get(pair.here());
    }

    PortOffer there(Pair pair) {
        return theirs.get(pair.there());
    }

    long megabits(Pair pair) {
        return Math.max(1, Math.min(here(pair).megabits(), there(pair).megabits()));
    }

    /** It leads nowhere. */
    void noteFailure(Pair pair) {
        drop(pair);
        failed.add(pair);
    }

    /** It is not to be tried, though the path may be good. */
    void drop(Pair pair) {
        untried.remove(pair);
    }

    /** It is to be tried only when nothing else is left. */
    void noteDoubt(Pair pair) {
        doubtful.add(pair);
    }

    /** {@return the pair for frames and perhaps a second rail, or nothing if all have been tried} */
    List<Pair> next() {
        untried.removeIf(pair -> portsToBlame(pair) == 2);
        untried.sort(bestFirst);
        if (untried.isEmpty()) {
            return List.of();
        }
        Pair first = untried.getFirst();
        return untried.stream()
                .filter(pair -> suitsBeside(first, pair))
                .findFirst()
                .map(second -> List.of(first, second))
                .orElse(List.of(first));
    }

    private boolean suitsBeside(Pair first, Pair pair) {
        return pair.here() != first.here()
                && pair.there() != first.there()
                && !doubtful.contains(pair)
                && portsToBlame(pair) == 0
                && here(pair).mayStripe()
                && there(pair).mayStripe()
                && here(pair).ethernet() == here(first).ethernet()
                && (here(pair).sharesSubnetWith(there(pair)) || !here(first).sharesSubnetWith(there(first)))
                && SLOWEST_RAIL_DIVISOR * megabits(pair) > megabits(first);
    }

    private int portsToBlame(Pair pair) {
        return (failuresHere(pair) < FAILURES_TO_BLAME ? 0 : 1) + (failuresThere(pair) < FAILURES_TO_BLAME ? 0 : 1);
    }

    private long failuresHere(Pair pair) {
        return failed.stream().filter(other -> other.here() == pair.here()).count();
    }

    private long failuresThere(Pair pair) {
        return failed.stream().filter(other -> other.there() == pair.there()).count();
    }
}
