package dev.verba.engine.collective.schedule;

/** One way of doing a collective. It keeps no state. */
public interface Algorithm {
    /** Writes down one rank's steps. */
    void plan(Planner plan);
}
