package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * One rank's view of a range of places that is cut in two. Places count from the root, and each stands for a share of the
 * vector. The first of a range leads it, and has all its shares. So where the halves differ, it is the one that needs no
 * partner, and any number of ranks takes ⌈lg p⌉ cuts.
 *
 * @param place this rank's, from {@code first} to before {@code end}
 */
record Halves(int size, int root, int place, int first, int end) {
    static Halves ofAll(Planner plan) {
        return new Halves(plan.size(), plan.root(), plan.wrap(plan.rank() - plan.root()), 0, plan.size());
    }

    boolean isSingle() {
        return end - first == 1;
    }

    private int middle() {
        return first + Math.ceilDiv(end - first, 2);
    }

    boolean leads() {
        return place == first;
    }

    boolean leadsUpperHalf() {
        return place == middle();
    }

    /** {@return for the leader of either half, the rank that leads the other} */
    int otherLeader() {
        return rankAt(leads() ? middle() : first);
    }

    Halves own() {
        return half(place < middle());
    }

    Halves other() {
        return half(place >= middle());
    }

    private Halves half(boolean lower) {
        return new Halves(size, root, place, lower ? first : middle(), lower ? middle() : end);
    }

    Blocks sharesOf(Blocks vector) {
        return vector.shares(first, end, size);
    }

    boolean hasPartner() {
        return !leads() || (end - first) % 2 == 0;
    }

    /** {@return the rank opposite this one, in the other half} */
    int partner() {
        return rankAt(partnersPlace());
    }

    boolean partnerLeads() {
        return partnersPlace() == first;
    }

    private int partnersPlace() {
        return place < middle() ? place + end - middle() : place - (end - middle());
    }

    private int rankAt(int somePlace) {
        return (root + somePlace) % size;
    }
}
