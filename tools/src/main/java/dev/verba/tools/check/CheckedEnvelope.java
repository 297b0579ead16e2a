package dev.verba.tools.check;

import java.util.List;
import mpi.MPI;

/**
 * What a message is matched by. A receive's may have wildcards.
 *
 * @param source a rank of the world
 */
record CheckedEnvelope(long scope, int source, int tag) {
    /** {@return the envelopes of the receives that a message with this one matches} */
    List<CheckedEnvelope> patterns() {
        return List.of(
                this,
                new CheckedEnvelope(scope, MPI.ANY_SOURCE, tag),
                new CheckedEnvelope(scope, source, MPI.ANY_TAG),
                new CheckedEnvelope(scope, MPI.ANY_SOURCE, MPI.ANY_TAG));
    }
}
