package mpi;

import dev.verba.engine.memory.MemoryKinds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The hints in effect on one object. Immutable, so all objects that have the defaults share one. */
final class Hints {
    private final Map<Hint<?>, Optional<?>> values = new LinkedHashMap<>();

    private Hints() {}

    static Hints defaults(List<Hint<?>> declared) {
        Hints hints = new Hints();
        declared.forEach(hint -> hints.values.put(hint, Optional.ofNullable(hint.byDefault())));
        return hints;
    }

    /** {@return these hints, changed where the Info has a declared key with a value that can be used} */
    Hints with(@Nullable Info info) {
        Hints changed = new Hints();
        values.forEach((hint, old) -> {
            Optional<?> given = hint.in(info);
            changed.values.put(hint, given.isPresent() ? given : old);
        });
        return changed.values.equals(values) ? this : changed;
    }

    @SuppressWarnings("unchecked") // Only a hint's own default or parser gives its value.
    <T> Optional<T> get(Hint<T> hint) {
        return (Optional<T>) values.getOrDefault(hint, Optional.empty());
    }

    /** {@return the same, but that one which counts only when an object is made keeps its earlier value} */
    Hints keeping(Hint<?> fixed, Hints earlier) {
        Hints kept = new Hints();
        kept.values.putAll(values);
        kept.values.put(fixed, earlier.get(fixed));
        return kept;
    }

    /** {@return a new Info with every hint that has a value, and the kinds of memory that serve on that communicator} */
    Info toInfo(CommState comm) {
        Info.Pairs pairs = new Info.Pairs();
        values.forEach((hint, value) -> value.ifPresent(present -> pairs.put(hint.key(), present.toString())));
        pairs.put(MemoryKinds.KEY, comm.memoryKinds());
        return Info.of(pairs);
    }
}
