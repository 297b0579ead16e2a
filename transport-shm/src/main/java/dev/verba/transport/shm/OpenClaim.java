package dev.verba.transport.shm;

import static dev.verba.datatype.memory.NativeMemory.putLongRelease;

/** The cell, if any, that this rank has taken in some peer's inbox and has yet to publish. All its links share this. */
final class OpenClaim {
    static final long NONE = 0;

    long cell = NONE;

    /** What publishes the cell with no frame in it. */
    long emptyWord;

    /** Gives the cell and its room in the pool back. */
    void abandon() {
        if (cell != NONE) {
            putLongRelease(cell, emptyWord);
            cell = NONE;
        }
    }
}
