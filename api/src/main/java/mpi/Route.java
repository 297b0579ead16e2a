package mpi;

import dev.verba.datatype.storage.ArrayChain;
import dev.verba.engine.serial.Parcel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Who sends to whom in a collective of parcels. It takes three collectives of bytes: the sizes, the heads, and the arrays,
 * which go from the senders' objects straight into the receivers'.
 */
enum Route {
    BROADCAST,
    GATHER,
    SCATTER,
    ALL_GATHER,
    ALL_TO_ALL;

    static final int NO_ROOT = 0;

    int blocksSent(CommState comm, int root) {
        return switch (this) {
            case BROADCAST -> Spans.isRoot(comm, root) ? 1 : 0;
            case GATHER -> isMember(root) ? 1 : 0;
            case SCATTER -> Spans.isRoot(comm, root) ? comm.peerCount : 0;
            case ALL_GATHER -> 1;
            case ALL_TO_ALL -> comm.peerCount;
        };
    }

    private int blocksReceived(CommState comm, int root) {
        return switch (this) {
            case BROADCAST -> isMember(root) && !Spans.isRoot(comm, root) ? 1 : 0;
            case GATHER -> Spans.isRoot(comm, root) ? comm.peerCount : 0;
            case SCATTER -> isMember(root) ? 1 : 0;
            case ALL_GATHER, ALL_TO_ALL -> comm.peerCount;
        };
    }

    /** The root's group of an intercommunicator has no blocks of its own. */
    private static boolean isMember(int root) {
        return root != MPI.ROOT && root != MPI.PROC_NULL;
    }

    int sender(int block, int root) {
        return this == BROADCAST || this == SCATTER ? root : block;
    }

    /** {@return the parcels that come to this rank, in the order of their senders} */
    List<Parcel> exchange(Comm comm, int root, List<Parcel> sent) {
        long[] ownSizes = new long[2 * sent.size()];
        List<Object> ownArrays = new ArrayList<>();
        for (int i = 0; i < sent.size(); i++) {
            ownSizes[2 * i] = sent.get(i).head().length;
            ownSizes[2 * i + 1] = sent.get(i).bytes() - ownSizes[2 * i];
            sent.get(i).addArraysTo(ownArrays);
        }
        int count = blocksReceived(comm.state(), root);
        long[] sizes = new long[2 * count];
        moveEqual(comm, root, Span.of(ownSizes), Span.of(sizes));

        byte[][] heads = new byte[count][];
        Arrays.setAll(heads, i -> new byte[Math.toIntExact(sizes[2 * i])]);
        move(comm, root, Blocks.of(sent.stream().map(Parcel::head).toArray(), ownSizes, 0), Blocks.of(heads, sizes, 0));

        List<Parcel> received = new ArrayList<>(count);
        List<Object> arrays = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            received.add(Parcel.awaiting(heads[i], sender(i, root)));
            received.getLast().addArraysTo(arrays);
        }
        boolean allSeeAll = (this == BROADCAST || this == ALL_GATHER)
                && comm.state().communicator.remote() == null;
        if (!(allSeeAll && ownArrays.isEmpty() && arrays.isEmpty())) {
            move(comm, root, Blocks.of(ownArrays.toArray(), ownSizes, 1), Blocks.of(arrays.toArray(), sizes, 1));
        }
        return received;
    }

    /** Arrays end to end, cut into one block for each parcel. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Blocks(Span span, long[] counts, long[] starts) {
        /** The sizes are in pairs, of which this takes the first or the second. */
        static Blocks of(Object[] arrays, long[] sizes, int which) {
            long[] counts = new long[sizes.length / 2];
            long[] starts = new long[counts.length];
            long total = 0;
            for (int i = 0; i < counts.length; i++) {
                counts[i] = sizes[2 * i + which];
                starts[i] = total;
                total += counts[i];
            }
            return new Blocks(new Span(new ArrayChain(arrays), 0, total, MPI.BYTE), counts, starts);
        }
    }

    private void moveEqual(Comm comm, int root, Span out, Span in) {
        switch (this) {
            case BROADCAST -> comm.bcast(Spans.isRoot(comm.state(), root) ? out : in, root);
            case GATHER -> comm.gather(out, in, root);
            case SCATTER -> comm.scatter(out, in, root);
            case ALL_GATHER -> comm.allGather(out, in);
            case ALL_TO_ALL -> comm.allToAll(out, in);
        }
    }

    private void move(Comm comm, int root, Blocks out, Blocks in) {
        switch (this) {
            case BROADCAST -> moveEqual(comm, root, out.span, in.span);
            case GATHER -> comm.gatherv(out.span, in.span, in.counts, in.starts, root);
            case SCATTER -> comm.scatterv(out.span, out.counts, out.starts, in.span, root);
            case ALL_GATHER -> comm.allGatherv(out.span, in.span, in.counts, in.starts);
            case ALL_TO_ALL -> comm.allToAllv(out.span, out.counts, out.starts, in.span, in.counts, in.starts);
        }
    }
}
