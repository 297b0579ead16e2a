package dev.verba.engine.diagnostics;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One rank's counters and events, and its way of telling the user something. Safe for any thread. */
public final class Diagnostics {
    private final int rank;
    private final Consumer<String> lines;
    private final SortedMap<String, Counter> counters = new TreeMap<>();
    private final Map<EventKind, EventSource> events = new EnumMap<>(EventKind.class);

    public Diagnostics(int rank, Consumer<String> lines) {
        this.rank = rank;
        this.lines = lines;
    }

    /** Prints one line that names this rank. */
    public void notice(String text) {
        lines.accept("[verba] rank " + rank + ": " + text);
        events(EventKind.NOTICE).raise(text);
    }

    /** {@return the source of that kind} Keep it in a field. */
    public synchronized EventSource events(EventKind kind) {
        if (!events.containsKey(kind)) {
            events.put(kind, new EventSource());
        }
        return Objects.requireNonNull(events.get(kind));
    }

    /** {@return the counter of this name, made on first use} Keep it in a field. */
    public synchronized Counter counter(String name) {
        return counters.computeIfAbsent(name, _ -> new Counter());
    }

    public synchronized SortedMap<String, Long> counters() {
        SortedMap<String, Long> values = new TreeMap<>();
        counters.forEach((name, counter) -> values.put(name, counter.value()));
        return values;
    }
}
