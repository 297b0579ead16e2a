package dev.verba.mpj;

import mpi.Internals;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Comm}. One array may be both buffers, and a root-only buffer is not looked at elsewhere. */
abstract class CollectiveOperations {
    abstract Comm self();

    /** Returns once every rank has called it. */
    public void Barrier() throws MPIException {
        self().core().barrier();
    }

    /** Copies the root's buffer into every other rank's, which may have a larger count. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) throws MPIException {
        Comm comm = self();
        if (Items.isPlain(buf, type)) {
            long items = Items.room(buf, offset, count, type);
            if (items < count && comm.isRoot(root)) {
                Items.check(buf, offset, count, type);
            }
            Internals.broadcast(Items.unchecked(buf, offset, items, type), comm.root(root), comm.core());
        } else if (Items.areObjects(type)) {
            ObjectCollectives.broadcast(comm, buf, offset, count, type, root);
        } else if (buf instanceof mpjbuf.Buffer packed && Messages.isPacked(type)) {
            int bytes = comm.core().bcast(packed.getSize(), comm.root(root));
            comm.core().bcast(Items.span(packed.resize(bytes), 0, bytes, type), comm.root(root));
        } else {
            Span none = Items.span(buf, offset, comm.isRoot(root) || comm.hasBlock(root) ? count : 0, type);
            Internals.broadcast(none, comm.root(root), comm.core());
        }
    }

    /** Puts all ranks' send buffers into the root's receive buffer, in rank order. */
    public void Gather(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        Comm comm = self();
        if (Items.areObjects(comm.isRoot(root) ? recvType : sendType)) {
            ObjectCollectives.gather(
                    comm,
                    sendBuf,
                    sendOffset,
                    sendCount,
                    sendType,
                    comm.isRoot(root)
                            ? Blocks.equal(comm.peers, recvBuf, recvOffset, recvCount, recvType)
                            : Blocks.none(),
                    root);
        } else {
            Span row = comm.isRoot(root)
                    ? Items.span(recvBuf, recvOffset, (long) recvCount * comm.peers, recvType)
                    : Messages.NOTHING;
            comm.core()
                    .gather(
                            comm.hasBlock(root)
                                    ? Items.span(sendBuf, sendOffset, sendCount, sendType)
                                    : Messages.NOTHING,
                            row,
                            comm.root(root));
        }
    }

    /** Puts each rank's send buffer at its own place in the root's receive buffer. */
    public void Gatherv(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            int root)
            throws MPIException {
        Comm comm = self();
        Blocks row = comm.isRoot(root)
                ? Blocks.ragged(comm.peers, recvBuf, recvOffset, recvCounts, recvDispls, recvType)
                : Blocks.none();
        if (Items.areObjects(comm.isRoot(root) ? recvType : sendType)) {
            ObjectCollectives.gather(comm, sendBuf, sendOffset, sendCount, sendType, row, root);
        } else {
            Span own = comm.hasBlock(root) ? Items.span(sendBuf, sendOffset, sendCount, sendType) : Messages.NOTHING;
            comm.core().gatherv(own, row.span(), row.counts, row.displacements, comm.root(root));
        }
    }

    /** Deals out the root's send buffer in rank order. */
    public void Scatter(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        Comm comm = self();
        if (Items.areObjects(comm.isRoot(root) ? sendType : recvType)) {
            ObjectCollectives.scatter(
                    comm,
                    comm.isRoot(root)
                            ? Blocks.equal(comm.peers, sendBuf, sendOffset, sendCount, sendType)
                            : Blocks.none(),
                    recvBuf,
                    recvOffset,
                    recvCount,
                    recvType,
                    root);
        } else {
            Span row = comm.isRoot(root)
                    ? Items.span(sendBuf, sendOffset, (long) sendCount * comm.peers, sendType)
                    : Messages.NOTHING;
            comm.core()
                    .scatter(
                            row,
                            comm.hasBlock(root)
                                    ? Items.roomFor(recvBuf, recvOffset, recvCount, recvType)
                                    : Messages.NOTHING,
                            comm.root(root));
        }
    }

    /** Gives each rank a block from its own place in the root's send buffer. */
    public void Scatterv(
            @Nullable Object sendBuf,
            int sendOffset,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        Comm comm = self();
        Blocks row = comm.isRoot(root)
                ? Blocks.ragged(comm.peers, sendBuf, sendOffset, sendCounts, sendDispls, sendType)
                : Blocks.none();
        if (Items.areObjects(comm.isRoot(root) ? sendType : recvType)) {
            ObjectCollectives.scatter(comm, row, recvBuf, recvOffset, recvCount, recvType, root);
        } else {
            Span own = comm.hasBlock(root) ? Items.roomFor(recvBuf, recvOffset, recvCount, recvType) : Messages.NOTHING;
            comm.core().scatterv(row.span(), row.counts, row.displacements, own, comm.root(root));
        }
    }

    /** Gives every rank all ranks' send buffers, in rank order. */
    public void Allgather(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        Comm comm = self();
        if (Items.areObjects(sendType)) {
            ObjectCollectives.allGather(
                    comm,
                    sendBuf,
                    sendOffset,
                    sendCount,
                    sendType,
                    Blocks.equal(comm.peers, recvBuf, recvOffset, recvCount, recvType));
        } else {
            Span row = Items.span(recvBuf, recvOffset, (long) recvCount * comm.peers, recvType);
            comm.core().allGather(Items.span(sendBuf, sendOffset, sendCount, sendType), row);
        }
    }

    /** Gives every rank all ranks' send buffers, each at its own place. */
    public void Allgatherv(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        Comm comm = self();
        Blocks row = Blocks.ragged(comm.peers, recvBuf, recvOffset, recvCounts, recvDispls, recvType);
        if (Items.areObjects(sendType)) {
            ObjectCollectives.allGather(comm, sendBuf, sendOffset, sendCount, sendType, row);
        } else {
            comm.core()
                    .allGatherv(
                            Items.span(sendBuf, sendOffset, sendCount, sendType),
                            row.span(),
                            row.counts,
                            row.displacements);
        }
    }

    /** Sends block j of rank i's send buffer to block i of rank j's receive buffer. */
    public void Alltoall(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        Comm comm = self();
        if (Items.areObjects(sendType)) {
            ObjectCollectives.allToAll(
                    comm,
                    Blocks.equal(comm.peers, sendBuf, sendOffset, sendCount, sendType),
                    Blocks.equal(comm.peers, recvBuf, recvOffset, recvCount, recvType));
        } else {
            comm.core()
                    .allToAll(
                            Items.span(sendBuf, sendOffset, (long) sendCount * comm.peers, sendType),
                            Items.span(recvBuf, recvOffset, (long) recvCount * comm.peers, recvType));
        }
    }

    /** An all-to-all whose blocks each have their own count and place. */
    public void Alltoallv(
            @Nullable Object sendBuf,
            int sendOffset,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        Comm comm = self();
        Blocks out = Blocks.ragged(comm.peers, sendBuf, sendOffset, sendCounts, sendDispls, sendType);
        Blocks in = Blocks.ragged(comm.peers, recvBuf, recvOffset, recvCounts, recvDispls, recvType);
        if (Items.areObjects(sendType)) {
            ObjectCollectives.allToAll(comm, out, in);
        } else {
            comm.core().allToAllv(out.span(), out.counts, out.displacements, in.span(), in.counts, in.displacements);
        }
    }

    /** Combines all ranks' send buffers, item by item, into the root's receive buffer. */
    public void Reduce(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op,
            int root)
            throws MPIException {
        Reductions.run(self(), Reductions.Kind.REDUCE, sendBuf, sendOffset, recvBuf, recvOffset, count, type, op, root);
    }

    /** Combines all ranks' send buffers, item by item, into every rank's receive buffer. */
    public void Allreduce(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        mpi.Op core = op != null && Items.isPlain(sendBuf, type) ? op.predefinedOn(type) : null;
        if (core != null) {
            self().core()
                    .allReduce(
                            Items.span(sendBuf, sendOffset, count, type),
                            Items.span(recvBuf, recvOffset, count, type),
                            core);
        } else {
            Reductions.run(
                    self(), Reductions.Kind.ALL_REDUCE, sendBuf, sendOffset, recvBuf, recvOffset, count, type, op, 0);
        }
    }

    /** Combines all ranks' send buffers, and deals out the result in rank order. */
    public void Reduce_scatter(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            Datatype type,
            Op op)
            throws MPIException {
        Reductions.scatter(self(), sendBuf, sendOffset, recvBuf, recvOffset, recvCounts, type, op);
    }

    /** Gives rank i the combination of the send buffers of ranks 0 to i. */
    public void Scan(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        Reductions.run(self(), Reductions.Kind.SCAN, sendBuf, sendOffset, recvBuf, recvOffset, count, type, op, 0);
    }
}
