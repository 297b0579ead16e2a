package dev.verba.engine.onesided;

import dev.verba.engine.group.Communicator;

/** The collectives of a window's own communicator. Each waits for the other ranks. */
public interface Team {
    Communicator members();

    void barrier();

    /** {@return every rank's values, one rank after another} */
    long[] allGather(long... own);

    /** Gives every rank what rank 0 has in the array. */
    void broadcast(byte[] bytes);
}
