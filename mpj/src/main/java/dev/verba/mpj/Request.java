package dev.verba.mpj;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send or a receive that has been started. In arrays of requests, Java's null counts as one that has finished. */
public class Request {
    mpi.Request core;

    /** Null for a send, and once the message has been put in its place. */
    @Nullable
    Landing landing;

    /** What {@link #Get_status} has found. */
    private @Nullable Status peeked;

    Request(mpi.Request core, @Nullable Landing landing) {
        this.core = core;
        this.landing = landing;
    }

    private Status finish(mpi.Status arrived) {
        Landing pending = landing;
        Status known = peeked;
        landing = null;
        peeked = null;
        return known != null ? known : pending != null ? pending.finish(arrived) : new Status(arrived);
    }

    /** Waits until it has finished. Returns its status, or {@code EMPTY_STATUS} if it had before. */
    public Status Wait() throws MPIException {
        return Is_null() ? MPI.EMPTY_STATUS : finish(core.waitStatus());
    }

    /** {@return what {@link #Wait} would, or null if that would wait} */
    public @Nullable Status Test() throws MPIException {
        if (Is_null()) {
            return MPI.EMPTY_STATUS;
        }
        mpi.Status arrived = core.testStatus();
        return arrived == null ? null : finish(arrived);
    }

    /** {@return what {@link #Test} would} The request stays active. */
    public @Nullable Status Get_status() throws MPIException {
        if (Is_null()) {
            return MPI.EMPTY_STATUS;
        }
        mpi.Status arrived = core.getStatus();
        peeked = arrived == null ? null : finish(arrived);
        return peeked;
    }

    /** {@return whether it has finished or been freed} */
    public boolean Is_null() throws MPIException {
        return core.isNull();
    }

    /** Asks to withdraw it, if it is not matched yet. It must still be waited for. */
    public void Cancel() throws MPIException {
        if (!Is_null()) {
            core.cancel();
        }
    }

    /** Lets a send finish by itself. A receive's message is dropped. */
    public void Free() throws MPIException {
        if (!Is_null()) {
            core.free();
        }
        landing = null;
        peeked = null;
    }

    /** Waits for one of the requests. Returns its status, or {@code EMPTY_STATUS} if none is active. */
    public static Status Waitany(Request[] requests) throws MPIException {
        return Objects.requireNonNull(any(requests, true));
    }

    /** {@return what {@link #Waitany} would, or null if that would wait} */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        return any(requests, false);
    }

    private static @Nullable Status any(Request[] requests, boolean wait) {
        if (noneIsActive(requests)) {
            return MPI.EMPTY_STATUS;
        }
        mpi.Request[] cores = cores(requests);
        mpi.Status arrived = wait ? mpi.Request.waitAnyStatus(cores) : mpi.Request.testAnyStatus(cores);
        if (arrived == null || arrived.getIndex() == mpi.MPI.UNDEFINED) {
            return arrived == null ? null : MPI.EMPTY_STATUS;
        }
        Status status = requests[arrived.getIndex()].finish(arrived);
        status.index = arrived.getIndex();
        return status;
    }

    /** Waits for all the requests. Returns their statuses. If one fails, those after it stay active. */
    public static Status[] Waitall(Request[] requests) throws MPIException {
        // One by one, since the library's waitAll keeps all statuses from a caller to whom it throws.
        Status[] statuses = new Status[Errors.given(requests, "array of requests").length];
        for (int i = 0; i < statuses.length; i++) {
            statuses[i] = requests[i] == null ? MPI.EMPTY_STATUS : requests[i].Wait();
        }
        return statuses;
    }

    /** {@return what {@link #Waitall} would, or null if that would wait} */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return noneIsActive(requests) || mpi.Request.getStatusAll(cores(requests)) != null ? Waitall(requests) : null;
    }

    /** Waits for at least one of the requests. Returns the statuses of those finished, or null if none is active. */
    public static Status @Nullable [] Waitsome(Request[] requests) throws MPIException {
        if (noneIsActive(requests)) {
            return null;
        }
        List<Status> statuses = new ArrayList<>(List.of(Waitany(requests)));
        statuses.addAll(List.of(Testsome(requests)));
        statuses.sort((one, other) -> Integer.compare(one.index, other.index));
        return statuses.toArray(Status[]::new);
    }

    /** {@return the statuses of the requests that have finished, perhaps none} */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        mpi.Status[] ready = noneIsActive(requests) ? null : mpi.Request.getStatusSome(cores(requests));
        Status[] statuses = new Status[ready == null ? 0 : ready.length];
        for (int i = 0; ready != null && i < ready.length; i++) {
            Request request = requests[ready[i].getIndex()];
            statuses[i] = request.finish(request.core.waitStatus());
            statuses[i].index = ready[i].getIndex();
        }
        return statuses;
    }

    private static boolean noneIsActive(Request[] requests) {
        for (Request request : Errors.given(requests, "array of requests")) {
            if (request != null && !request.Is_null()) {
                return false;
            }
        }
        return true;
    }

    private static mpi.Request[] cores(Request[] requests) {
        mpi.Request[] cores = new mpi.Request[requests.length];
        Arrays.setAll(cores, i -> requests[i] == null ? mpi.MPI.REQUEST_NULL : requests[i].core);
        return cores;
    }
}
