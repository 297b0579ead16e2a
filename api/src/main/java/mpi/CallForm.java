package mpi;

import dev.verba.engine.collective.CollectiveCall;

/** The three ways to use a collective call that is ready to start. */
enum CallForm {
    BLOCKING,
    NON_BLOCKING,
    PERSISTENT;

    /** {@return the call's request, which for a blocking call is the null one} The engine's lock is held. */
    Request apply(CommState comm, CollectiveCall call) {
        if (this == BLOCKING) {
            comm.run(call);
            return MPI.REQUEST_NULL;
        }
        if (this == NON_BLOCKING) {
            return comm.start(call);
        }
        comm.collectives().persist(call);
        return new Prequest(comm, call);
    }
}
