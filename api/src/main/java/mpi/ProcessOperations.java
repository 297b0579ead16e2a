package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import org.jspecify.annotations.Nullable;

/** The ways in which a group comes to know another job. Every rank calls them, and only the root's arguments matter. */
public sealed interface ProcessOperations permits Intracomm {
    /** {@return a communicator to the next group that connects to the port} The root must have opened it. */
    @MpiCall("MPI_Comm_accept")
    @Communicates(root = "root")
    default Intercomm accept(String port, int root) throws MPIException {
        return ((Comm) this).state().locked(comm -> NewComms.accept(comm, port, root));
    }

    /** {@return what {@link #accept(String, int)} would} No hint has an effect. */
    @MpiCall("MPI_Comm_accept")
    @Communicates(root = "root")
    default Intercomm accept(String port, Info info, int root) throws MPIException {
        return ((Comm) this).state().locked(comm -> NewComms.accept(comm, port, root));
    }

    /** {@return a communicator to the group that accepts at the port} It waits for as long as the port is open. */
    @MpiCall("MPI_Comm_connect")
    @Communicates(root = "root")
    default Intercomm connect(String port, int root) throws MPIException {
        return ((Comm) this).state().locked(comm -> NewComms.connect(comm, port, root));
    }

    /** {@return what {@link #connect(String, int)} would} No hint has an effect. */
    @MpiCall("MPI_Comm_connect")
    @Communicates(root = "root")
    default Intercomm connect(String port, Info info, int root) throws MPIException {
        return ((Comm) this).state().locked(comm -> NewComms.connect(comm, port, root));
    }

    /**
     * {@return a communicator to a new job of {@code maxprocs} ranks} They inherit the root's class path and parameters.
     *
     * @param command a command such as {@code java}, a jar or a source file
     * @param argv its arguments, or null
     * @param info its hints {@code host} and {@code hostfile} say where to run, and {@code wdir} in which folder
     * @param errcodes gets a code for each new rank, unless it is null
     */
    @MpiCall("MPI_Comm_spawn")
    @Communicates(root = "root")
    default Intercomm spawn(
            String command, String @Nullable [] argv, int maxprocs, Info info, int root, int @Nullable [] errcodes)
            throws MPIException {
        String[][] arguments = argv == null ? null : new String[][] {argv};
        return ((Comm) this)
                .state()
                .locked(comm -> NewComms.spawn(
                        comm,
                        new String[] {command},
                        arguments,
                        new int[] {maxprocs},
                        new Info[] {info},
                        root,
                        errcodes));
    }

    /** {@return what {@link #spawn} would, for one job that runs several commands} A rank's {@link MPI#APPNUM} says which. */
    @MpiCall("MPI_Comm_spawn_multiple")
    @Communicates(root = "root")
    default Intercomm spawnMultiple(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return ((Comm) this)
                .state()
                .locked(comm -> NewComms.spawn(comm, commands, argv, maxprocs, info, root, errcodes));
    }
}
