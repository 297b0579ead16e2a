package mpi;

import dev.verba.api.hook.MpiCall;

/** A communicator whose messages stay within one group. */
public non-sealed class Intracomm extends Comm implements ScanOperations, TopologyConstructors {
    /** The null communicator. */
    protected Intracomm() {}

    Intracomm(Predefined predefined) {
        super(predefined);
    }

    /** The same as {@link #dup}. */
    @Override
    public Intracomm clone() {
        return dup();
    }

    @Override
    @MpiCall("MPI_Comm_dup")
    public Intracomm dup() throws MPIException {
        return Duplication.blocking(this, new Intracomm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_dup_with_info")
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return Duplication.blocking(this, new Intracomm(), info);
    }

    @Override
    @MpiCall("MPI_Comm_idup")
    public Intracomm iDup() throws MPIException {
        return Duplication.nonBlocking(this, new Intracomm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_idup_with_info")
    public Intracomm iDupWithInfo(Info info) throws MPIException {
        return Duplication.nonBlocking(this, new Intracomm(), info);
    }

    /**
     * {@return a communicator of the ranks that give the same colour, ordered by key and then by rank} It is null for the
     * colour {@link MPI#UNDEFINED}.
     */
    @MpiCall("MPI_Comm_split")
    public final Intracomm split(int colour, int key) throws MPIException {
        return derive(new Intracomm(), null, comm -> Subsets.split(comm, colour, key));
    }

    /**
     * {@return for {@link #TYPE_SHARED}, a communicator of the ranks on this host, ordered by key and then by rank} It is
     * null for the type {@link MPI#UNDEFINED}.
     */
    @MpiCall("MPI_Comm_split_type")
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return derive(new Intracomm(), info, comm -> Subsets.splitByType(comm, splitType, key, info));
    }

    /**
     * {@return a communicator of the group, which is null outside it} Every rank calls this; groups that differ must share
     * no process.
     */
    @MpiCall("MPI_Comm_create")
    public final Intracomm create(Group group) throws MPIException {
        return derive(new Intracomm(), null, comm -> Subsets.create(comm, Group.membersOf(group)));
    }

    /**
     * {@return a communicator of the group, which is null outside it} Only its members need call this. The tag tells apart
     * calls that threads make at once, and never matches a message.
     */
    @MpiCall("MPI_Comm_create_group")
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return derive(new Intracomm(), null, comm -> Subsets.createAlone(comm, Group.membersOf(group), tag));
    }
}
