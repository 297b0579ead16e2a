package mpi;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A key that a consumer of {@link Info} understands.
 *
 * @param byDefault null if it is unset until a user sets it
 * @param parser gives nothing for a value that is to be ignored; {@code toString} writes a value back
 */
record Hint<T>(String key, @Nullable T byDefault, Function<String, Optional<T>> parser) {
    static Hint<Boolean> flag(String key, boolean byDefault) {
        return new Hint<>(key, byDefault, text -> switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> Optional.of(true);
            case "false" -> Optional.of(false);
            default -> Optional.empty();
        });
    }

    static Hint<String> text(String key, @Nullable String byDefault) {
        return new Hint<>(key, byDefault, Optional::of);
    }
}
