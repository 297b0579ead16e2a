package dev.verba.engine.diagnostics;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** One rank's events of one kind. Ask {@link #isWatched} first, so that nothing is allocated while nobody listens. */
public final class EventSource {
    private final List<Consumer<List<Object>>> listeners = new CopyOnWriteArrayList<>();
    private volatile boolean watched;

    EventSource() {}

    public boolean isWatched() {
        return watched;
    }

    /** Takes a value for each of the kind's fields. */
    public void raise(Object... values) {
        for (Consumer<List<Object>> listener : listeners) {
            listener.accept(List.of(values));
        }
    }

    /** The listener runs in the middle of the engine's work, so it must neither wait nor throw. */
    public synchronized void add(Consumer<List<Object>> listener) {
        listeners.add(listener);
        watched = true;
    }

    public synchronized void remove(Consumer<List<Object>> listener) {
        listeners.remove(listener);
        watched = !listeners.isEmpty();
    }
}
