package dev.verba.engine.message;

import java.util.function.Predicate;

/** An operation that does nothing, and completes when it is told to. */
public final class Signal extends Operation {
    private final Predicate<Departures> hopeless;

    public Signal(Messenger messenger) {
        this(messenger, _ -> false);
    }

    /** One that can tell when it will never be given. */
    public Signal(Messenger messenger, Predicate<Departures> hopeless) {
        super(messenger);
        this.hopeless = hopeless;
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return !isMet() && hopeless.test(departures);
    }

    @Override
    public void start() {
        begin();
    }

    public void give() {
        complete();
    }
}
