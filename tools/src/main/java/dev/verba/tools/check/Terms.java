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
record Terms(
        String operation,
        String call,
        String scopeName,
        int members,
        int side,
        int root,
        int worldRoot,
        String reduction,
        Shares sent,
        Shares received) {

    /** {@return those of a call that has no arguments to agree on} */
    static Terms bare(Site site, Scope scope) {
        return of(site, scope, MPI.UNDEFINED, MPI.UNDEFINED, "", Shares.UNKNOWN, Shares.UNKNOWN);
    }

    static Terms of(Site site, Scope scope, Communication what, int rank, Inspector inspector) {
        if (what.kind() != Communication.Kind.COLLECTIVE) {
            return bare(site, scope);
        }
        Shares sent;
        Shares received;
        String name = site.operation();
        if (what.op() != null && (scope.side != 0 || !name.contains("_scatter"))) {
            // An exclusive scan's first rank may pass anything for its result.
            sent = Shares.whole(what.sent() != null ? what.sent() : what.received(), inspector);
            received = sent;
        } else if (name.contains("eighbor_")) {
            sent = name.contains("allgather")
                    ? Shares.whole(what.sent(), inspector)
                    : amongNeighbours(what, true, inspector);
            received = amongNeighbours(what, false, inspector);
        } else {
            sent = Shares.amongAll(what.sent(), scope.peers, inspector);
            received = Shares.amongAll(what.received(), scope.peers, inspector);
        }
        int worldRoot = what.root() == MPI.ROOT ? rank : what.worldRank(what.root());
        return of(site, scope, what.root(), worldRoot, Objects.toString(what.op(), ""), sent, received);
    }

    private static Terms of(
            Site site, Scope scope, int root, int worldRoot, String reduction, Shares sent, Shares received) {
        return new Terms(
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

    private static Shares amongNeighbours(Communication what, boolean sending, Inspector inspector) {
        Transfer data = sending ? what.sent() : what.received();
        int[] neighbours = inspector.neighboursOf(Objects.requireNonNull(what.comm()), sending);
        return data == null || neighbours == null
                ? Shares.UNKNOWN
                : Shares.among(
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

    void write(NoteWriter out) {
        out.text(operation).text(call).text(scopeName).number(members).number(side);
        out.number(root).number(worldRoot).text(reduction);
        sent.write(out);
        received.write(out);
    }

    static Terms read(NoteReader in) {
        return new Terms(
                in.text(),
                in.text(),
                in.text(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                in.text(),
                Shares.read(in),
                Shares.read(in));
    }
}
