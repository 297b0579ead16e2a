package dev.verba.tools.check;

import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * How two ranks' collective calls differ.
 *
 * @param subject such as "the root"
 * @param advice whole sentences
 */
record CollectiveMismatch(String subject, String advice) {
    /** {@return null if they agree} */
    static @Nullable CollectiveMismatch between(
            int rank, CollectiveArguments ours, int other, CollectiveArguments theirs) {
        if (!ours.operation().equals(theirs.operation())) {
            return new CollectiveMismatch(
                    "the operation", "All ranks must call the same collectives in the same order.");
        }
        if (deniesRoot(rank, ours, theirs) || deniesRoot(other, theirs, ours)) {
            return new CollectiveMismatch("the root", "All ranks must name the same root.");
        }
        if (!ours.reduction().equals(theirs.reduction())) {
            return new CollectiveMismatch("the reduction", "All ranks must give the same Op.");
        }
        if (ours.side() != 0 && ours.side() == theirs.side()) {
            return null;
        }
        CollectiveMismatch outward = onData(rank, ours, other, theirs);
        return outward != null ? outward : onData(other, theirs, rank, ours);
    }

    private static boolean deniesRoot(int rank, CollectiveArguments ours, CollectiveArguments theirs) {
        return ours.root() == MPI.PROC_NULL
                ? theirs.worldRoot() == rank
                : ours.worldRoot() >= 0 && theirs.worldRoot() >= 0 && ours.worldRoot() != theirs.worldRoot();
    }

    private static @Nullable CollectiveMismatch onData(
            int from, CollectiveArguments sender, int to, CollectiveArguments receiver) {
        DataSignature sent = sender.sent().of(to);
        DataSignature room = receiver.received().of(from);
        if (sent == null || room == null) {
            return null;
        }
        // Bytes cannot stand in for the operands of a reduction.
        boolean anyType = sender.reduction().isEmpty() && (sent.untyped() || room.untyped());
        if (sent.bytes() == room.bytes() && (anyType || sent.hash() == room.hash())) {
            return null;
        }
        return new CollectiveMismatch(
                sent.bytes() == room.bytes() ? "the type signature" : "the size",
                "Rank " + from + " has " + sent.text() + " for rank " + to + ", which expects " + room.text()
                        + ". The two must be the same.");
    }
}
