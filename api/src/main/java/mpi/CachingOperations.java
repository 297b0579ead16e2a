package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.LaunchVariables;
import dev.verba.engine.error.Mistake;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a communicator keeps for the program on this rank: attributes, a name and hints. Nothing here communicates. */
public sealed interface CachingOperations permits Comm {
    /** Keeps a copy of a serialisable value under a key from {@link Comm#createKeyval}. */
    @MpiCall("MPI_Comm_set_attr")
    default void setAttr(int keyval, @Nullable Object value) throws MPIException {
        ((Comm) this).change(comm -> comm.attributes.set(comm.rank, (Comm) this, keyval, value));
    }

    /**
     * {@return a fresh copy of the value, or null if it is not set} {@link MPI#TAG_UB} and the other predefined keys are
     * set on {@link MPI#COMM_WORLD} and its duplicates, and {@code TAG_UB} also on all that come of
     * {@link Comm#createFromGroup} and {@link Intercomm#createFromGroups}.
     */
    @MpiCall("MPI_Comm_get_attr")
    default @Nullable Object getAttr(int keyval) throws MPIException {
        return ((Comm) this).answer(comm -> {
            if (keyval >= MPI.TAG_UB && keyval <= MPI.UNIVERSE_SIZE) {
                boolean isSet = comm.hasJobAttributes || (comm.isFromGroups && keyval == MPI.TAG_UB);
                return isSet ? jobAttributes(comm.rank).get(keyval) : null;
            }
            if (keyval == MPI.FT) {
                return comm.rank.engine.params().get(Deaths.TOLERATED);
            }
            return comm.attributes.get(comm.rank, keyval);
        });
    }

    private static Map<Integer, Object> jobAttributes(LocalRank rank) {
        return Map.of(
                MPI.TAG_UB,
                Integer.MAX_VALUE,
                MPI.HOST,
                MPI.PROC_NULL,
                MPI.IO,
                MPI.ANY_SOURCE,
                MPI.WTIME_IS_GLOBAL,
                false,
                MPI.APPNUM,
                rank.engine.bootstrap().appNumber(),
                MPI.LASTUSEDCODE,
                rank.errorCodes.lastClass(),
                MPI.UNIVERSE_SIZE,
                LaunchVariables.universeSize(rank.engine.bootstrap()));
    }

    /** Removes an attribute, which must be set. */
    @MpiCall("MPI_Comm_delete_attr")
    default void deleteAttr(int keyval) throws MPIException {
        ((Comm) this).change(comm -> comm.attributes.delete(comm.rank, (Comm) this, keyval));
    }

    /** Names the communicator, for the program's own messages and for tools. */
    @MpiCall("MPI_Comm_set_name")
    default void setName(String name) throws MPIException {
        ((Comm) this).change(comm -> comm.name = Mistake.requireGiven(name, MPI.ERR_ARG, "name"));
    }

    /** {@return the name, which on a new communicator is empty} The null one's is {@code MPI_COMM_NULL}. */
    @MpiCall("MPI_Comm_get_name")
    default String getName() throws MPIException {
        return ((Comm) this).isNull() ? "MPI_COMM_NULL" : ((Comm) this).runningState().name;
    }

    /** Changes the hints that are given and understood, and leaves the rest. */
    @MpiCall("MPI_Comm_set_info")
    default void setInfo(Info info) throws MPIException {
        CommState comm = ((Comm) this).runningState();
        synchronized (comm) {
            comm.hints = comm.hints().with(info);
        }
    }

    /** {@return a new Info with the hints in effect: defaults included, and ignored keys left out} */
    @MpiCall("MPI_Comm_get_info")
    default Info getInfo() throws MPIException {
        CommState comm = ((Comm) this).runningState();
        return comm.hints().toInfo(comm);
    }
}
