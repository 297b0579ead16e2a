package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.message.Escort;
import dev.verba.engine.message.HeldBack;
import dev.verba.engine.message.Operation;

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
        Escort escort = Hook.escort();
        Operation operation = escort == null ? call : new HeldBack(call, escort);
        if (this == NON_BLOCKING) {
            return comm.start(operation);
        }
        comm.collectives().persist(call);
        return new Prequest(comm, operation);
    }
}
