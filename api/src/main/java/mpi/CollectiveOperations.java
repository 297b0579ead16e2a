package mpi;

/**
 * The operations that all ranks of a communicator call together, in the same order. Each has a blocking form, a
 * non-blocking one ({@code iBcast}) and a persistent one ({@code bcastInit}). Persistent requests may be started in any
 * order; their {@link Info} may be null, and no hint in it has an effect. No form keeps its arrays of counts,
 * displacements or datatypes.
 *
 * <p>An overload with one buffer works in place. Arguments that only the root uses are not looked at elsewhere. On an
 * intercommunicator the root passes {@link MPI#ROOT}, the rest of its group {@link MPI#PROC_NULL}, and the other group
 * the root's rank. A reduction gives the same bits on every rank, and on every run with the same ranks and hosts.
 */
public sealed interface CollectiveOperations
        extends BroadcastOperations,
                GatherOperations,
                ScatterOperations,
                AllGatherOperations,
                AllToAllOperations,
                ReduceOperations,
                NeighborOperations
        permits Comm {}
