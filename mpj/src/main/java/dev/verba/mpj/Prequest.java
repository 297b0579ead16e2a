package dev.verba.mpj;

import java.util.function.Supplier;

/** A send or a receive that can be started many times. It {@link #Is_null} between its runs. */
public class Prequest extends Request {
    private final Supplier<Request> run;

    Prequest(Supplier<Request> run) {
        super(mpi.MPI.REQUEST_NULL, null);
        this.run = run;
    }

    /** Starts it, with what its buffer holds now. An earlier run of a send finishes by itself. */
    public void Start() throws MPIException {
        if (!Is_null() && landing != null) {
            throw Errors.of(mpi.MPI.ERR_REQUEST, "The receive is active. Wait for it before starting it again.");
        }
        Free();
        Request started = run.get();
        core = started.core;
        landing = started.landing;
    }

    /** Starts the requests, in their order. */
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : Errors.given(requests, "array of requests")) {
            if (request != null) {
                request.Start();
            }
        }
    }
}
