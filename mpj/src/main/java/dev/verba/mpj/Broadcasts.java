package dev.verba.mpj;

import dev.verba.api.hook.Hook;
import mpi.Internals;
import org.jspecify.annotations.Nullable;

/** The broadcast of primitives. Its receivers may give a larger count than the root, which the library's own forbids. */
final class Broadcasts {
    private Broadcasts() {}

    static void run(Comm comm, @Nullable Object buf, int offset, int count, Datatype type, int root) {
        if (Items.isPlain(buf, type) && buf != null) {
            long room = Items.room(buf, offset, count, type);
            if (room < count && comm.isRoot(root)) {
                Items.check(buf, offset, count, type);
            }
            if (!broadcastIfShort(comm, buf, offset, room, type, root)) {
                runLong(comm, buf, offset, room, type, root);
            }
        } else if (buf instanceof mpjbuf.Buffer packed && Messages.isPacked(type)) {
            int bytes = (int) rootsBytes(comm, packed.getSize(), root);
            comm.core().bcast(Items.span(packed.resize(bytes), 0, bytes, type), comm.root(root));
        } else {
            Items.check(buf, offset, comm.isRoot(root) || comm.hasBlock(root) ? count : 0, type);
            if (!broadcastIfShort(comm, new byte[0], 0, 0, type, root)) {
                runLong(comm, buf, offset, 0, type, root);
            }
        }
    }

    /** {@return whether that was all} Tools are to see a broadcast in which the ranks agree on the count. */
    private static boolean broadcastIfShort(Comm comm, Object buf, long offset, long room, Datatype type, int root) {
        return !Hook.hasTools()
                && !comm.inter
                && type.base != Base.PACKED
                && Internals.broadcastIfShort(comm.core(), buf, offset * type.base.bytes, room, type.core, root) > 0;
    }

    private static void runLong(Comm comm, @Nullable Object buf, int offset, long room, Datatype type, int root) {
        long itemBytes = type.layout.size();
        long bytes = rootsBytes(comm, room * itemBytes, root);
        if (!comm.isRoot(root) && !comm.hasBlock(root)) {
            comm.core().bcast(Messages.NOTHING, comm.root(root));
        } else if (bytes <= room * itemBytes && (bytes == 0 || bytes % itemBytes == 0)) {
            comm.core().bcast(Items.span(buf, offset, bytes == 0 ? 0 : bytes / itemBytes, type), comm.root(root));
        } else {
            // Other ranks may need this one to pass the data on.
            long[] whole = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
            comm.core().bcast(Internals.span(whole, 0, bytes, Base.PACKED.element), comm.root(root));
            if (bytes > room * itemBytes) {
                throw Errors.of(
                        mpi.MPI.ERR_TRUNCATE,
                        "The root sends " + bytes + " bytes, but this rank has room for " + room + " of " + type
                                + ". Give a count and an array that are at least as large as the root's.");
            }
            Items.cursor(buf, offset, room, type).copyFrom(Items.flat(whole, 0, bytes, Base.BYTE), bytes);
        }
    }

    private static long rootsBytes(Comm comm, long own, int root) {
        // Under a tool it is seen too: the checker can only tell who waits for whom in calls that it sees.
        return comm.core().bcast(own, comm.root(root));
    }
}
