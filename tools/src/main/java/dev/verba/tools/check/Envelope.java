package dev.verba.tools.check;

import java.util.List;
import mpi.MPI;

/**
 * What a message is matched by. A receive's may have wildcards.
 *
 * @param source a rank of the world
 */
record Envelope(long scope, int source, int tag) {
    /** {@return the envelopes of the receives that a message with this one matches} */
    List<Envelope> patterns() {
        return List.of(
                this,
                new Envelope(scope, MPI.ANY_SOURCE, tag),
                new Envelope(scope, source, MPI.ANY_TAG),
                new Envelope(scope, MPI.ANY_SOURCE, MPI.ANY_TAG));
    }

    void write(NoteWriter out) {
        out.number(scope).number(source).number(tag);
    }

    static Envelope read(NoteReader in) {
        return new Envelope(in.number(), in.integer(), in.integer());
    }
}
