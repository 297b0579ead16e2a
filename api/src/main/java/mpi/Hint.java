package mpi;

import dev.verba.engine.memory.MemoryKinds;
import dev.verba.engine.os.Platform;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A key that a consumer of {@link Info} understands.
 *
 * @param byDefault null if it is unset until a user sets it
 * @param parser gives nothing for a value that is to be ignored; {@code toString} writes a value back
 */
record Hint<T>(String key, @Nullable T byDefault, Function<String, Optional<T>> parser) {
    /** A promise that names a kind which the library lacks is ignored. */
    static final Hint<String> ASSERTED_KINDS = new Hint<>(
            "mpi_assert_memory_alloc_kinds", null, text -> Optional.of(text).filter(MemoryKinds::areSupported));

    /** A power of two, of at most 1 GiB. */
    static final Hint<Integer> ALIGNMENT = new Hint<>(
            "mpi_minimum_memory_alignment",
            null,
            text -> IntStream.range(0, Integer.SIZE - 1)
                    .mapToObj(shift -> 1 << shift)
                    .filter(bytes -> bytes.toString().equals(text.strip()))
                    .findFirst());

    /** {@return the alignment of memory that is allocated with these hints, which is a page or more} */
    static int alignmentIn(@Nullable Info info) {
        return Math.max(Platform.PAGE_BYTES, ALIGNMENT.in(info).orElse(0));
    }

    /** {@return the value that the Info gives it, if that can be used} */
    Optional<T> in(@Nullable Info info) {
        return Optional.ofNullable(Info.valueIn(info, key)).flatMap(parser);
    }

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
