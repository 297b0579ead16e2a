package dev.verba.engine.message;

/** Something to wait for. Asked often, by whichever thread holds the engine. */
public interface Condition {
    boolean isMet();

    /** {@return whether it needs a peer that will do no more} Asked only of a wait that has stalled. */
    default boolean isHopeless(Departures departures) {
        return false;
    }
}
