package dev.verba.api.tooling;

import dev.verba.engine.comm.Communicator;
import mpi.Comm;
import mpi.MPI;
import mpi.Op;
import mpi.tool.Communication;
import mpi.tool.Transfer;
import org.jspecify.annotations.Nullable;

/** What one call communicates. */
record Description(
        Kind kind,
        boolean isCollective,
        Form form,
        @Nullable Comm comm,
        Communicator members,
        int jobSize,
        @Nullable Transfer sent,
        @Nullable Transfer received,
        int root,
        @Nullable Op op)
        implements Communication {
    @Override
    public long commId() {
        return members.context();
    }

    @Override
    public int worldRank(int rank) {
        return worldRank(members, jobSize, rank);
    }

    static int worldRank(Communicator members, int jobSize, int rank) {
        if (rank < 0) {
            return rank;
        }
        int peer = rank < members.peers().size() ? members.peers().peer(rank) : jobSize;
        return peer < jobSize ? peer : MPI.UNDEFINED;
    }
}
