package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.Subsets;

/** A communicator between two groups. Its size and rank are the local group's; messages name ranks of the remote one. */
public final class Intercomm extends Comm {
    Intercomm() {}

    /** The same as {@link #dup}, which is {@code MPI_Comm_dup}. */
    @Override
    public Intercomm clone() {
        return dup();
    }

    @Override
    @MpiCall("MPI_Comm_dup")
    @Communicates
    public Intercomm dup() throws MPIException {
        return NewComms.dup(this, new Intercomm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_dup_with_info")
    @Communicates
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return NewComms.dup(this, new Intercomm(), info);
    }

    @Override
    @MpiCall("MPI_Comm_idup")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Intercomm iDup() throws MPIException {
        return NewComms.iDup(this, new Intercomm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_idup_with_info")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Intercomm iDupWithInfo(Info info) throws MPIException {
        return NewComms.iDup(this, new Intercomm(), info);
    }

    /** {@return the number of ranks in the other group} */
    @MpiCall("MPI_Comm_remote_size")
    public int getRemoteSize() throws MPIException {
        return runningState().peerCount;
    }

    /** {@return the other group} */
    @MpiCall("MPI_Comm_remote_group")
    public Group getRemoteGroup() throws MPIException {
        CommState comm = runningState();
        return new Group(comm.communicator.peers(), comm.rank.worldRank(), comm.communicator.sessionRoom());
    }

    /** {@return a communicator of both groups} The one that says {@code high} comes last, if only one does. */
    @MpiCall("MPI_Intercomm_merge")
    @Communicates
    public Intracomm merge(boolean high) throws MPIException {
        return derive(new Intracomm(), null, comm -> Subsets.merge(comm, high));
    }

    /**
     * {@return a communicator between the ranks of the two groups that give the same colour, ordered by key} It is null
     * for {@link MPI#UNDEFINED}, and for a colour that the other group lacks.
     */
    @MpiCall("MPI_Comm_split")
    @Communicates
    public Intercomm split(int colour, int key) throws MPIException {
        return derive(new Intercomm(), null, comm -> Subsets.split(comm, colour, key));
    }

    /**
     * {@return a communicator between the parts of their own groups that the two sides give} It is null outside them, and
     * if either is empty.
     */
    @MpiCall("MPI_Comm_create")
    @Communicates
    public Intercomm create(Group group) throws MPIException {
        return derive(new Intercomm(), null, comm -> Subsets.create(comm, Group.membersOf(group)));
    }

    /** {@return the communicator to the job that spawned this one} It is null if none did, and once it is freed. */
    @MpiCall("MPI_Comm_get_parent")
    public static Intercomm getParent() throws MPIException {
        Intercomm parents = LocalRank.current().parents;
        return parents != null ? parents : new Intercomm();
    }

    /**
     * {@return a communicator between two groups that share no process, with that error handler} All their members call
     * this, and need no communicator for it. A rank for which either group is empty gets the null communicator
     * at once. Otherwise the remote group and its leader matter only on the local leader, and elsewhere it may be null.
     */
    @MpiCall("MPI_Intercomm_create_from_groups")
    public static Intercomm createFromGroups(
            Group localGroup,
            int localLeader,
            Group remoteGroup,
            int remoteLeader,
            String stringtag,
            Info info,
            Errhandler errhandler)
            throws MPIException {
        return NewComms.fromGroups(
                new Intercomm(),
                stringtag,
                info,
                errhandler,
                maker -> Group.isEmpty(remoteGroup)
                        ? null
                        : maker.intercomm(
                                Group.membersOf(localGroup),
                                localLeader,
                                () -> Group.membersOf(remoteGroup),
                                remoteLeader,
                                localGroup.sessionRoom));
    }

    @Override
    @MpiCall("MPI_Comm_shrink")
    @Communicates
    public final Intercomm shrink() throws MPIException {
        return NewComms.shrink(this, new Intercomm(), true);
    }

    @Override
    @MpiCall("MPI_Comm_ishrink")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public final Intercomm iShrink() throws MPIException {
        return NewComms.shrink(this, new Intercomm(), false);
    }
}
