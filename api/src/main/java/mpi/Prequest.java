package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.message.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request that can be started many times. Completing it leaves it inactive; only {@link #free} makes it null. */
public final class Prequest extends Request {
    private @Nullable Operation prepared;

    Prequest(CommState comm, Operation prepared) {
        super(comm, null);
        this.prepared = prepared;
    }

    /** Starts the operation, with what its buffer holds now. */
    @MpiCall("MPI_Start")
    public void start() throws MPIException {
        CommState owner = Objects.requireNonNull(comm);
        try (var _ = owner.rank.enter()) {
            if (prepared == null) {
                throw new Mistake(MPI.ERR_REQUEST, "The request has been freed. Free it after its last start.");
            }
            if (isActive()) {
                throw new Mistake(MPI.ERR_REQUEST, "The request is active. Wait for it before starting it again.");
            }
            owner.checkRoomForRequest();
            prepared.start();
            operation = prepared;
        } catch (RuntimeException e) {
            throw owner.raise(e);
        }
    }

    /** Starts the requests, in their order. */
    @MpiCall("MPI_Startall")
    public static void startAll(Prequest[] requests) throws MPIException {
        RequestSet.of(requests);
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    boolean isPersistent() {
        return prepared != null;
    }

    @Override
    void drop() {
        super.drop();
        prepared = null;
    }
}
