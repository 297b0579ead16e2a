package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.Subsets;
import dev.verba.engine.membership.Ports;

/** A communicator whose messages stay within one group. */
public non-sealed class Intracomm extends Comm
        implements ProcessOperations,
                ScanOperations,
                ScalarScanOperations,
                ObjectReductionOperations,
                TopologyConstructors {
    /** The null communicator. */
    protected Intracomm() {}

    Intracomm(Predefined predefined) {
        super(predefined);
    }

    /** The same as {@link #dup}, which is {@code MPI_Comm_dup}. */
    @Override
    public Intracomm clone() {
        return dup();
    }

    @Override
    @MpiCall("MPI_Comm_dup")
    @Communicates
    public Intracomm dup() throws MPIException {
        return NewComms.dup(this, new Intracomm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_dup_with_info")
    @Communicates
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return NewComms.dup(this, new Intracomm(), info);
    }

    @Override
    @MpiCall("MPI_Comm_idup")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Intracomm iDup() throws MPIException {
        return NewComms.iDup(this, new Intracomm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_idup_with_info")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Intracomm iDupWithInfo(Info info) throws MPIException {
        return NewComms.iDup(this, new Intracomm(), info);
    }

    /**
     * {@return a communicator of the ranks that give the same colour, ordered by key and then by rank} It is null for the
     * colour {@link MPI#UNDEFINED}.
     */
    @MpiCall("MPI_Comm_split")
    @Communicates
    public final Intracomm split(int colour, int key) throws MPIException {
        return derive(new Intracomm(), null, comm -> Subsets.split(comm, colour, key));
    }

    /**
     * {@return for {@link #TYPE_SHARED}, a communicator of the ranks on this host, ordered by key and then by rank} It is
     * null for the type {@link MPI#UNDEFINED}.
     */
    @MpiCall("MPI_Comm_split_type")
    @Communicates
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return derive(new Intracomm(), info, comm -> TypeSplits.split(state().rank, comm, splitType, key, info));
    }

    /**
     * {@return a communicator of the group, which is null outside it} Every rank calls this; groups that differ must share
     * no process.
     */
    @MpiCall("MPI_Comm_create")
    @Communicates
    public final Intracomm create(Group group) throws MPIException {
        return derive(new Intracomm(), null, comm -> Subsets.create(comm, Group.membersOf(group)));
    }

    /**
     * {@return a communicator of the group, which is null outside it} Only its members need call this. The tag tells apart
     * calls that threads make at once, and never matches a message.
     */
    @MpiCall("MPI_Comm_create_group")
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return derive(
                new Intracomm(),
                null,
                comm -> Subsets.createAlone(comm, Group.membersOf(group), CommState.checkTag(tag)));
    }

    /** {@return the name of a new port, at which this rank can accept} Whoever knows the name can connect. */
    @MpiCall("MPI_Open_port")
    public static String openPort() throws MPIException {
        return NewComms.askPorts(Ports::open);
    }

    /** The same as without hints, since none has an effect. */
    @MpiCall("MPI_Open_port")
    public static String openPort(Info info) throws MPIException {
        return NewComms.askPorts(Ports::open);
    }

    /** Closes a port of this rank. Callers that are waiting get {@link MPI#ERR_PORT}. */
    @MpiCall("MPI_Close_port")
    public static void closePort(String name) throws MPIException {
        NewComms.tellPorts(ports -> ports.close(name));
    }

    /** Lets this user's jobs on this host look the port up, until it is unpublished or this rank finalizes. */
    @MpiCall("MPI_Publish_name")
    public static void publishName(String service, String port) throws MPIException {
        NewComms.tellPorts(ports -> ports.publish(service, port));
    }

    /** The same as without hints, since none has an effect. */
    @MpiCall("MPI_Publish_name")
    public static void publishName(String service, Info info, String port) throws MPIException {
        NewComms.tellPorts(ports -> ports.publish(service, port));
    }

    /** Withdraws a name that this job has published. */
    @MpiCall("MPI_Unpublish_name")
    public static void unpublishName(String service, String port) throws MPIException {
        NewComms.tellPorts(ports -> ports.unpublish(service, port));
    }

    /** The same as without hints, since none has an effect. */
    @MpiCall("MPI_Unpublish_name")
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        NewComms.tellPorts(ports -> ports.unpublish(service, port));
    }

    /** {@return the port for which the name is published} If there is none, that is {@link MPI#ERR_NAME}. */
    @MpiCall("MPI_Lookup_name")
    public static String lookupName(String service) throws MPIException {
        return NewComms.askPorts(ports -> ports.lookUp(service));
    }

    /** The same as without hints, since none has an effect. */
    @MpiCall("MPI_Lookup_name")
    public static String lookupName(String service, Info info) throws MPIException {
        return NewComms.askPorts(ports -> ports.lookUp(service));
    }

    @Override
    @MpiCall("MPI_Comm_shrink")
    @Communicates
    public final Intracomm shrink() throws MPIException {
        return NewComms.shrink(this, new Intracomm(), true);
    }

    @Override
    @MpiCall("MPI_Comm_ishrink")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public final Intracomm iShrink() throws MPIException {
        return NewComms.shrink(this, new Intracomm(), false);
    }
}
