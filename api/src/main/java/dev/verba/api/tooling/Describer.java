package dev.verba.api.tooling;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.HookedRank;
import dev.verba.engine.Engine;
import dev.verba.engine.comm.Communicator;
import mpi.Comm;
import mpi.MPI;
import mpi.Message;
import mpi.Op;
import mpi.tool.Communication.Form;
import mpi.tool.Communication.Kind;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** Describes the calls of one method, as its {@link Communicates} says. */
final class Describer {
    final Direction sent;
    final Direction received;

    private final Kind kind;
    private final boolean isCollective;
    private final Form form;
    private final int commAt;
    private final int rootAt;
    private final int opAt;

    Describer(Communicates meaning, Signature signature) {
        this.kind = Kind.valueOf(meaning.kind().name());
        this.isCollective = kind == Kind.COLLECTIVE || meaning.together();
        this.form = Form.valueOf(meaning.form().name());
        this.commAt = signature.placeOf(meaning.comm());
        this.rootAt = signature.placeOf(meaning.root());
        this.opAt = signature.placeOf(meaning.op());
        this.sent = new Direction(meaning.sent(), true, meaning.partitions(), signature);
        this.received = new Direction(meaning.received(), false, meaning.partitions(), signature);
    }

    /** {@return null if the handle is not valid, which the library will report} */
    @Nullable
    Description describe(HookedRank rank, @Nullable Object target, @Nullable Object[] arguments) {
        Object handle = commAt < 0 ? target : arguments[commAt];
        Engine engine = rank.engine();
        Communicator members = rank.communicatorOf(handle);
        if (engine == null || members == null) {
            return null;
        }
        int jobSize = engine.bootstrap().size();
        int root = rootAt >= 0 && arguments[rootAt] instanceof Integer given ? given : MPI.UNDEFINED;
        Object comm = handle instanceof Message ? rank.commOfMessage(handle) : handle;
        Direction.Scene scene = new Direction.Scene(rank, handle, members, jobSize, root);
        // A row comes first, since the other direction may be one block of it.
        Direction first = sent.isRow() ? sent : received;
        Transfer one = first.describe(scene, arguments, null);
        boolean isPart =
                first.isRow() && (sent.bufferAt == received.bufferAt || first.flow == Communicates.Flow.LOCAL_ROW);
        Transfer other = (sent.isRow() ? received : sent).describe(scene, arguments, isPart ? one : null);
        return new Description(
                kind,
                isCollective,
                form,
                comm instanceof Comm known ? known : null,
                members,
                jobSize,
                sent.isRow() ? one : other,
                sent.isRow() ? other : one,
                root,
                opAt >= 0 && arguments[opAt] instanceof Op op ? op : null);
    }
}
