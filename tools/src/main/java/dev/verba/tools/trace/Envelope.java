package dev.verba.tools.trace;

import mpi.MPI;

/**
 * What a message is matched by, or a receive's pattern. Partitioned messages match only each other.
 *
 * @param peer the other end, as a rank of the communicator
 */
record Envelope(long commId, boolean partitioned, int peer, int tag) {
    Envelope with(int newPeer, int newTag) {
        return new Envelope(commId, partitioned, newPeer, newTag);
    }

    boolean isExact() {
        return peer != MPI.ANY_SOURCE && tag != MPI.ANY_TAG;
    }
}
