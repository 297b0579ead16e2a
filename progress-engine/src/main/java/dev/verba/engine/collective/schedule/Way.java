package dev.verba.engine.collective.schedule;

/** How a vector passes among a team of ranks. Each takes more rounds than the one before, and fewer bytes. */
public enum Way {
    /** Whole, along a tree or between partners. */
    WHOLE,
    /** In halves, quarters and so on. */
    HALVING,
    /** In a piece for each rank, round a ring. */
    RING
}
