package mpi;

import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.collective.schedule.Shape;

/** Reads the root argument of a collective, on either kind of communicator. */
final class Roots {
    private Roots() {}

    /** {@return whether this rank is the root} Refuses a root that is no rank. */
    static boolean isHere(CommState comm, CollectiveCall call, int root) {
        boolean betweenGroups = comm.communicator.remote() != null;
        if (betweenGroups && (root == MPI.ROOT || root == MPI.PROC_NULL)) {
            return root == MPI.ROOT;
        }
        if (root < 0 || root >= comm.peerCount) {
            comm.collectives().refuseEverywhere(call);
            comm.checkRoot(root);
        }
        return !betweenGroups && root == comm.communicator.rank();
    }

    /** {@return whether this rank takes no part, since another in its group of an intercommunicator is the root} */
    static boolean standsBy(CommState comm, int root) {
        return root == MPI.PROC_NULL && comm.communicator.remote() != null;
    }

    static CollectiveCall standBy(CommState comm, CollectiveCall call) {
        comm.collectives().standBy(call);
        return call;
    }

    /** {@return a checked root as the engine names it} */
    static int inEngine(int root) {
        return root == MPI.ROOT ? Shape.HERE : root;
    }
}
