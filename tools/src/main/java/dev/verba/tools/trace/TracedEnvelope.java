package dev.verba.tools.trace;

import mpi.MPI;

/**
 * What a message is matched by, or a receive's pattern. Partitioned messages match only each other.
 *
 * @param peer the other end, as a rank of the communicator
 */
record TracedEnvelope(long commId, boolean partitioned, int peer, int tag) {
    TracedEnvelope with(int newPeer, int newTag) {
        return new TracedEnvelope(commId, partitioned, newPeer, newTag);
    }

    boolean isExact() {
        return peer != MPI.ANY_SOURCE && tag != MPI.ANY_TAG;
    }
}
