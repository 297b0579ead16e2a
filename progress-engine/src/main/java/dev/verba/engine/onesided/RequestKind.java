package dev.verba.engine.onesided;

/** What an origin asks of a target. */
enum RequestKind {
    PUT,
    GET,
    ACCUMULATE,
    GET_ACCUMULATE,
    COMPARE_AND_SWAP,
    /** An answer, once all that came before is done. */
    FLUSH,
    /** The same for the card's writes, which the target does not see. */
    FLUSH_DIRECT,
    LOCK_SHARED,
    LOCK_EXCLUSIVE,
    /** A flush, and then the release of the lock. */
    UNLOCK,
    /** Says that the lock will never be released, since its holder has reached Finalize. */
    ABANDON_LOCK,
    /** What the origin's card needs to reach the window. */
    KEY;

    boolean movesData() {
        return compareTo(COMPARE_AND_SWAP) <= 0;
    }

    boolean fetches() {
        return this == GET || this == GET_ACCUMULATE || this == COMPARE_AND_SWAP;
    }
}
