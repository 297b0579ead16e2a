package dev.verba.engine.progress;

import java.util.function.Predicate;

/** Something to wait for. Asked often, by whichever thread holds the engine. */
public interface Condition {
    boolean isMet();

    /** {@return whether it needs a peer that will do no more, as {@code departures} has said} Asked only after a stall. */
    default boolean isHopeless(Departures departures) {
        return false;
    }

    /** {@return the condition, with another answer to {@link #isHopeless}} */
    static Condition of(Condition condition, Predicate<Departures> hopeless) {
        return new Condition() {
            @Override
            public boolean isMet() {
                return condition.isMet();
            }

            @Override
            public boolean isHopeless(Departures departures) {
                return hopeless.test(departures);
            }
        };
    }
}
