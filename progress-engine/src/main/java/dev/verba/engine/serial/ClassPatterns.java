package dev.verba.engine.serial;

import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import org.jspecify.annotations.Nullable;

/** Patterns of classes, as in {@code jdk.serialFilter}. */
record ClassPatterns(@Nullable ObjectInputFilter filter) {
    static final ClassPatterns NONE = new ClassPatterns(null);

    private record Sighting(Class<?> serialClass, long arrayLength, long depth, long references, long streamBytes)
            implements ObjectInputFilter.FilterInfo {}

    static ClassPatterns parse(String text) {
        if (text.contains("=")) {
            throw new IllegalArgumentException("a limit is no pattern");
        }
        return text.isBlank()
                ? NONE
                : new ClassPatterns(ObjectInputFilter.Config.createFilter(text.replaceAll("[,\\s]+", ";")));
    }

    Status judge(Class<?> type) {
        return filter == null ? Status.UNDECIDED : filter.checkInput(new Sighting(type, -1, 1, 1, 0));
    }
}
