package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import dev.verba.engine.progress.Signal;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request for work that the program does itself, so that it can be waited for along with MPI's own. */
public final class Grequest extends Request {
    private final LocalRank rank;
    private final Signal done;
    private final Consumer<Status> query;
    private final Runnable free;
    private final Consumer<Boolean> cancel;
    private @Nullable Status queried;

    private Grequest(LocalRank rank, Signal done, Consumer<Status> query, Runnable free, Consumer<Boolean> cancel) {
        super(rank.self, done);
        this.rank = rank;
        this.done = done;
        this.query = Mistake.requireGiven(query, MPI.ERR_ARG, "query");
        this.free = Mistake.requireGiven(free, MPI.ERR_ARG, "free");
        this.cancel = Mistake.requireGiven(cancel, MPI.ERR_ARG, "cancel");
    }

    /**
     * {@return a request that finishes when {@link #complete} is called}
     *
     * @param query fills in the status once it has finished; it may not communicate
     * @param free runs once, when it has finished and has been waited for or freed; it may not communicate
     * @param cancel runs on {@link #cancel}, and is told whether it has already finished
     */
    @MpiCall("MPI_Grequest_start")
    public static Grequest start(Consumer<Status> query, Runnable free, Consumer<Boolean> cancel) throws MPIException {
        return LocalCalls.withRank(
                rank -> new Grequest(rank, new Signal(rank.progress, Departures::needsOwnCall), query, free, cancel));
    }

    /** Says that the work has finished. Any thread may call it, once. */
    @MpiCall("MPI_Grequest_complete")
    public void complete() throws MPIException {
        rank.runLocked(() -> {
            if (done.isMet()) {
                throw new Mistake(MPI.ERR_REQUEST, "The request has already been completed. Complete it once.");
            }
            done.give();
            if (!isActive()) {
                free.run();
            }
        });
    }

    @Override
    Status status() {
        Status status = Status.empty();
        if (isReady()) {
            queried = status;
            query.accept(status);
        }
        return status;
    }

    @Override
    @Nullable
    Failure retire() {
        tellWatcher(queried != null ? queried : status(), false, false);
        drop();
        return null;
    }

    @Override
    void drop() {
        super.drop();
        if (done.isMet()) {
            free.run();
        }
    }

    @Override
    void afterCancel() {
        cancel.accept(done.isMet());
    }
}
