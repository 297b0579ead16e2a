package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Partitions;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Operation;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A request that can be started many times. Completing it leaves it inactive; only {@link #free} makes it null. */
public final class Prequest extends Request {
    private @Nullable Operation prepared;

    Prequest(CommState comm, Operation prepared) {
        super(comm, null);
        this.prepared = prepared;
        comm.communicator.hold();
    }

    /** Starts the operation, with what its buffer holds now. */
    @MpiCall("MPI_Start")
    public void start() throws MPIException {
        CommState owner = Objects.requireNonNull(comm);
        Entries.start(owner, this);
    }

    /** The lock is held. */
    void restart(CommState owner) {
        if (prepared == null) {
            throw new Mistake(MPI.ERR_REQUEST, "The request has been freed. Free it after its last start.");
        }
        if (isActive()) {
            throw new Mistake(MPI.ERR_REQUEST, "The request is active. Wait for it before starting it again.");
        }
        owner.checkRoomForRequest();
        prepared.start();
        operation = prepared;
        future = null;
    }

    /** Starts the requests, in their order. */
    @MpiCall("MPI_Startall")
    public static void startAll(Prequest[] requests) throws MPIException {
        RequestSet.of(requests);
        for (Prequest request : requests) {
            request.start();
        }
    }

    /** Lets one partition of a started partitioned send leave. Any thread may call it. */
    @MpiCall("MPI_Pready")
    public void pReady(int partition) throws MPIException {
        pReadyList(new int[] {partition});
    }

    /** Lets the partitions from {@code low} to {@code high}, both included, leave. */
    @MpiCall("MPI_Pready_range")
    public void pReadyRange(int low, int high) throws MPIException {
        // One past the limit is enough to be refused.
        pReadyList(IntStream.rangeClosed(low, high).limit(Partitions.LIMIT + 1L).toArray());
    }

    /** Lets those partitions leave. */
    @MpiCall("MPI_Pready_list")
    public void pReadyList(int[] partitions) throws MPIException {
        CommState owner = Objects.requireNonNull(comm);
        owner.runLocked(
                _ -> Partitions.markReady(operation, Mistake.requireGiven(partitions, MPI.ERR_ARG, "partitions")));
    }

    /** {@return whether all of that partition of a partitioned receive is here} It is, if the request is null or not active. */
    @MpiCall("MPI_Parrived")
    public boolean pArrived(int partition) throws MPIException {
        CommState owner = Objects.requireNonNull(comm);
        return owner.locked(_ -> {
            if (prepared == null) {
                return true;
            }
            Condition arrived = Partitions.arrival(prepared, partition);
            return !isActive() || owner.rank.progress.test(arrived);
        });
    }

    @Override
    boolean isPersistent() {
        return prepared != null;
    }

    @Override
    void drop() {
        super.drop();
        if (prepared != null) {
            Objects.requireNonNull(comm).communicator.release();
        }
        prepared = null;
    }
}
