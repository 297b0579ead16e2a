package dev.verba.api.tooling;

import mpi.Datatype;
import mpi.MPI;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** A collective's transfer of a block for each rank or neighbour. */
@SuppressWarnings("ArrayRecordComponent")
record Blockwise(@Nullable Object buffer, long offsetBytes, long count, long bytes, long[] counts, Datatype[] types)
        implements Transfer {
    @Override
    public Datatype type() {
        return types.length == 0 ? MPI.DATATYPE_NULL : types[0];
    }

    @Override
    public int blocks() {
        return counts.length;
    }

    @Override
    public long count(int block) {
        return counts[block];
    }

    @Override
    public Datatype type(int block) {
        return types[block];
    }

    @Override
    public int peer() {
        return MPI.UNDEFINED;
    }

    @Override
    public int worldPeer() {
        return MPI.UNDEFINED;
    }

    @Override
    public int tag() {
        return MPI.UNDEFINED;
    }
}
