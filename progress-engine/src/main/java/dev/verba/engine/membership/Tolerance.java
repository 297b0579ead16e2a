package dev.verba.engine.membership;

import dev.verba.engine.bootstrap.mpiexec.Spawns;

/**
 * Whether this rank outlives the ranks of other jobs. It does once its program has shown that it can deal with an error; any
 * other would only fail later, or never learn of the death. Safe for any thread.
 */
public final class Tolerance {
    private volatile boolean on;
    private boolean hasChildren;

    public void turnOn() {
        if (!on) {
            note(true, false);
        }
    }

    boolean isOn() {
        return on;
    }

    void noteSpawn() {
        note(false, true);
    }

    /** The launcher would otherwise end every job with the first child that fails. */
    private synchronized void note(boolean handlesErrors, boolean spawns) {
        boolean told = on && hasChildren;
        on |= handlesErrors;
        hasChildren |= spawns;
        if (on && hasChildren && !told) {
            Spawns.askToOutliveChildren();
        }
    }
}
