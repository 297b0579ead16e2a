package dev.verba.tools.check;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mpi.MPI;
import mpi.tool.Communication;
import mpi.tool.Inspector;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's arguments to a collective call, as far as the others' must agree with them.
 *
 * @param side as in {@link Scope#side}
 * @param root as the program gave it
 * @param worldRoot negative if this rank does not know one
 * @param reduction empty if there is none
 */
record CollectiveArguments(
        String operation,
        String call,
        String scopeName,
        int members,
        int side,
        int root,
        int worldRoot,
        String reduction,
        PeerSignatures sent,
        PeerSignatures received) {

    /** {@return those of a call that has no arguments to agree on} */
    static CollectiveArguments bare(CallLocation site, Scope scope) {
        return of(site, scope, MPI.UNDEFINED, MPI.UNDEFINED, "", PeerSignatures.UNKNOWN, PeerSignatures.UNKNOWN);
    }

    static CollectiveArguments of(CallLocation site, Scope scope, Communication what, int rank, Inspector inspector) {
        if (what.kind() != Communication.Kind.COLLECTIVE) {
            return bare(site, scope);
        }
        PeerSignatures sent;
        PeerSignatures received;
        String name = site.operation();
        if (what.op() != null && (scope.side != 0 || !name.contains("_scatter"))) {
            // An exclusive scan's first rank may pass anything for its result.
            sent = PeerSignatures.whole(what.sent() != null ? what.sent() : what.received(), inspector);
            received = sent;
        } else if (name.contains("eighbor_")) {
            sent = name.contains("allgather")
                    ? PeerSignatures.whole(what.sent(), inspector)
                    : amongNeighbours(what, true, inspector);
            received = amongNeighbours(what, false, inspector);
        } else {
            sent = PeerSignatures.amongAll(what.sent(), scope.peers, inspector);
            received = PeerSignatures.amongAll(what.received(), scope.peers, inspector);
        }
        int worldRoot = what.root() == MPI.ROOT ? rank : what.worldRank(what.root());
        return of(site, scope, what.root(), worldRoot, Objects.toString(what.op(), ""), sent, received);
    }

    private static CollectiveArguments of(
            CallLocation site,
            Scope scope,
            int root,
            int worldRoot,
            String reduction,
            PeerSignatures sent,
            PeerSignatures received) {
        return new CollectiveArguments(
                site.operation(),
                site.toString(),
                scope.name,
                scope.members.size(),
                scope.side,
                root,
                worldRoot,
                reduction,
                sent,
                received);
    }

    private static PeerSignatures amongNeighbours(Communication what, boolean sending, Inspector inspector) {
        Transfer data = sending ? what.sent() : what.received();
        int[] neighbours = inspector.neighboursOf(Objects.requireNonNull(what.comm()), sending);
        return data == null || neighbours == null
                ? PeerSignatures.UNKNOWN
                : PeerSignatures.among(
                        data,
                        Arrays.stream(neighbours).mapToObj(what::worldRank).toList(),
                        inspector);
    }

    /** {@return all that is compared, or null if that depends on the other rank's number} */
    @Nullable
    List<Object> shape() {
        return sent.isUniform() && received.isUniform() && root != MPI.PROC_NULL
                ? List.of(operation, side, worldRoot, reduction, sent, received)
                : null;
    }

    /** {@return the call and its arguments} */
    String describe() {
        String rootText = root == MPI.ROOT ? "MPI.ROOT" : root == MPI.PROC_NULL ? "MPI.PROC_NULL" : "" + root;
        String data = reduction.isEmpty()
                ? sent.summary(", sending ") + received.summary(", receiving ")
                : ", with " + reduction + sent.summary(" of ");
        return call + (root == MPI.UNDEFINED ? "" : ", root " + rootText) + data;
    }
}
