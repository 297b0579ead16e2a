package dev.verba.mpj;

import org.jspecify.annotations.Nullable;

/** A communicator between two groups. */
public class Intercomm extends Comm {
    Intercomm() {}

    private mpi.Intercomm both() {
        return (mpi.Intercomm) core();
    }

    /** {@return the number of ranks in the other group} */
    public int Remote_size() throws MPIException {
        return peers;
    }

    /** {@return the other group} */
    public Group Remote_group() throws MPIException {
        return new Group(both().getRemoteGroup());
    }

    /** {@return a communicator of both groups, in which the one that says {@code high} comes last} */
    public @Nullable Intracomm Merge(boolean high) throws MPIException {
        return bind(new Intracomm(), both().merge(high));
    }
}
