package dev.verba.mpj;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The collectives that move objects. A rank's own block is neither serialised nor copied. */
final class ObjectCollectives {
    private static final Object[] NONE = {};

    private ObjectCollectives() {}

    static void broadcast(Comm comm, @Nullable Object buf, int offset, int count, Datatype type, int root) {
        boolean receives = !comm.isRoot(root) && comm.hasBlock(root);
        var _ = Items.room(buf, offset, receives ? count : 0, type);
        Object[] sent = comm.isRoot(root) ? Items.objects(buf, offset, count, type) : NONE;
        Object[] arrived = comm.core().bcastObject(sent, Object[].class, comm.root(root), Parcels.ANY);
        if (receives) {
            Items.store(Objects.requireNonNull(arrived), buf, offset, count, type);
        }
    }

    static void gather(Comm comm, @Nullable Object buf, int offset, int count, Datatype type, Blocks row, int root) {
        Object[] own = comm.hasBlock(root) ? Items.objects(buf, offset, count, type) : NONE;
        Object[] sent = comm.isRoot(root) ? NONE : own;
        row.store(comm, comm.core().gatherObjects(sent, Object[].class, comm.root(root), Parcels.ANY), own);
    }

    static void scatter(Comm comm, Blocks row, @Nullable Object buf, int offset, int count, Datatype type, int root) {
        var _ = Items.room(buf, offset, comm.hasBlock(root) ? count : 0, type);
        List<Object[]> blocks = row.objects();
        Object[] arrived =
                comm.core().scatterObjects(withoutOwn(comm, blocks), Object[].class, comm.root(root), Parcels.ANY);
        if (comm.hasBlock(root)) {
            Items.store(
                    comm.isRoot(root) ? blocks.get(root) : Objects.requireNonNull(arrived), buf, offset, count, type);
        }
    }

    static void allGather(Comm comm, @Nullable Object buf, int offset, int count, Datatype type, Blocks row) {
        Object[] own = Items.objects(buf, offset, count, type);
        row.store(comm, comm.core().allGatherObjects(own, Object[].class, Parcels.ANY), own);
    }

    static void allToAll(Comm comm, Blocks sent, Blocks received) {
        List<Object[]> blocks = sent.objects();
        Object[] own = comm.inter ? NONE : blocks.get(comm.rank);
        received.store(comm, comm.core().allToAllObjects(withoutOwn(comm, blocks), Object[].class, Parcels.ANY), own);
    }

    private static List<Object[]> withoutOwn(Comm comm, List<Object[]> blocks) {
        List<Object[]> others = new ArrayList<>(blocks);
        if (!comm.inter && !blocks.isEmpty()) {
            others.set(comm.rank, NONE);
        }
        return others;
    }
}
