package dev.verba.tools.check;

/** The monitor of one rank's accounts, and a count of the changes to them. */
final class Ledger {
    private long changes;

    /** The monitor is held. */
    void changed() {
        changes++;
    }

    synchronized long changes() {
        return changes;
    }
}
