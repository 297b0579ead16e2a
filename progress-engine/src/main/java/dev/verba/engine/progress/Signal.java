package dev.verba.engine.progress;

import java.util.function.Predicate;

/** An operation that does nothing, and completes when it is told to. */
public final class Signal extends Operation {
    private final Predicate<Departures> hopeless;

    public Signal(Progress progress) {
        this(progress, _ -> false);
    }

    /** One that can tell when it will never be given. */
    public Signal(Progress progress, Predicate<Departures> hopeless) {
        super(progress);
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
