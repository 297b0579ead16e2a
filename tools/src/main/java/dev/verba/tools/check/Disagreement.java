package dev.verba.tools.check;

import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * How two ranks' collective calls differ.
 *
 * @param subject such as "the root"
 * @param advice whole sentences
 */
record Disagreement(String subject, String advice) {
    /** {@return null if they agree} */
    static @Nullable Disagreement between(int rank, Terms ours, int other, Terms theirs) {
        if (!ours.operation().equals(theirs.operation())) {
            return new Disagreement("the operation", "All ranks must call the same collectives in the same order.");
        }
        if (deniesRoot(rank, ours, theirs) || deniesRoot(other, theirs, ours)) {
            return new Disagreement("the root", "All ranks must name the same root.");
        }
        if (!ours.reduction().equals(theirs.reduction())) {
            return new Disagreement("the reduction", "All ranks must give the same Op.");
        }
        if (ours.side() != 0 && ours.side() == theirs.side()) {
            return null;
        }
        Disagreement outward = onData(rank, ours, other, theirs);
        return outward != null ? outward : onData(other, theirs, rank, ours);
    }

    private static boolean deniesRoot(int rank, Terms ours, Terms theirs) {
        return ours.root() == MPI.PROC_NULL
                ? theirs.worldRoot() == rank
                : ours.worldRoot() >= 0 && theirs.worldRoot() >= 0 && ours.worldRoot() != theirs.worldRoot();
    }

    private static @Nullable Disagreement onData(int from, Terms sender, int to, Terms receiver) {
        Items sent = sender.sent().of(to);
        Items room = receiver.received().of(from);
        if (sent == null || room == null) {
            return null;
        }
        // Bytes cannot stand in for the operands of a reduction.
        boolean anyType = sender.reduction().isEmpty() && (sent.untyped() || room.untyped());
        if (sent.bytes() == room.bytes() && (anyType || sent.hash() == room.hash())) {
            return null;
        }
        return new Disagreement(
                sent.bytes() == room.bytes() ? "the type signature" : "the size",
                "Rank " + from + " has " + sent.text() + " for rank " + to + ", which expects " + room.text()
                        + ". The two must be the same.");
    }
}
