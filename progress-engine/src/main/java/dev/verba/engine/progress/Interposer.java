package dev.verba.engine.progress;

import java.util.function.BooleanSupplier;

/** Follows one operation for a tool. Each method is called with the engine's lock held. */
public interface Interposer {
    /** A send is starting. {@return the stamp for its message} */
    int label();

    /**
     * The operation could go ahead without its peers. {@return whether it is to wait all the same}
     *
     * @param release ends that wait, and tells whether it had lasted; it needs the engine's lock
     */
    boolean holds(BooleanSupplier release);

    /** A receive has matched a message. */
    void matched(int peer, int label);

    /** A send or a receive has been cancelled. */
    void withdrawn();
}
