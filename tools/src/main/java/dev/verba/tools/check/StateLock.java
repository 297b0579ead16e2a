package dev.verba.tools.check;

/** The monitor that guards one rank's state, and a count of the changes to that. */
final class StateLock {
    private long changes;

    /** The monitor is held. */
    void changed() {
        changes++;
    }

    synchronized long changes() {
        return changes;
    }
}
