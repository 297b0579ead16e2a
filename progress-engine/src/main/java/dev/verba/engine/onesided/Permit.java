package dev.verba.engine.onesided;

/** The epoch in which an origin claims to make an access. The target checks the claim. */
enum Permit {
    FENCE,
    POST,
    LOCK,
    /** A lock that the program has promised it need not take. */
    UNCHECKED
}
