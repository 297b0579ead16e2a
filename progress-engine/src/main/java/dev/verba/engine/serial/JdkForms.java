package dev.verba.engine.serial;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The compact forms of the JDK's commonest collections and values. Both ends know them by number. */
final class JdkForms {
    private record Known(Class<?> type, CompactForm form) {}

    @SuppressWarnings("NullAway") // The parts of a collection that refuses nulls have none.
    private static final List<Known> ALL = List.of(
            collection(ArrayList.class, parts -> new ArrayList<>(Arrays.asList(parts))),
            collection(List.of(1).getClass(), List::of),
            // Stream.toList gives this class too, and allows nulls.
            collection(List.of().getClass(), parts -> Arrays.stream(parts).toList()),
            collection(HashSet.class, parts -> new HashSet<>(Arrays.asList(parts))),
            collection(LinkedHashSet.class, parts -> new LinkedHashSet<>(Arrays.asList(parts))),
            collection(Set.of(1).getClass(), Set::of),
            collection(Set.of().getClass(), Set::of),
            known(HashMap.class, JdkForms::entriesOf, parts -> fill(HashMap::newHashMap, parts)),
            known(
                    LinkedHashMap.class,
                    map -> isInAccessOrder(map) ? null : entriesOf(map),
                    parts -> fill(LinkedHashMap::newLinkedHashMap, parts)),
            known(
                    TreeMap.class,
                    map -> map.comparator() != null ? null : entriesOf(map),
                    parts -> fill(_ -> new TreeMap<>(), parts)),
            known(Map.of(1, 1).getClass(), JdkForms::entriesOf, JdkForms::immutableMap),
            known(Map.of().getClass(), JdkForms::entriesOf, JdkForms::immutableMap),
            known(
                    UUID.class,
                    id -> new Object[] {id.getMostSignificantBits(), id.getLeastSignificantBits()},
                    parts -> new UUID(number(parts, 0), number(parts, 1))),
            known(
                    Instant.class,
                    time -> new Object[] {time.getEpochSecond(), time.getNano()},
                    parts -> Instant.ofEpochSecond(number(parts, 0), number(parts, 1))),
            known(
                    Duration.class,
                    time -> new Object[] {time.toSeconds(), time.toNanosPart()},
                    parts -> Duration.ofSeconds(number(parts, 0), number(parts, 1))),
            known(
                    LocalDate.class,
                    date -> new Object[] {date.toEpochDay()},
                    parts -> LocalDate.ofEpochDay(number(parts, 0))),
            known(
                    BigInteger.class,
                    whole -> new Object[] {whole.toByteArray()},
                    parts -> new BigInteger((byte[]) Objects.requireNonNull(parts[0]))),
            known(
                    BigDecimal.class,
                    decimal -> new Object[] {decimal.unscaledValue(), decimal.scale()},
                    parts -> new BigDecimal((BigInteger) Objects.requireNonNull(parts[0]), (int) number(parts, 1))));

    private static final Map<Class<?>, Integer> NUMBERS = IntStream.range(0, ALL.size())
            .boxed()
            .collect(Collectors.toUnmodifiableMap(number -> ALL.get(number).type, number -> number));

    private JdkForms() {}

    /** {@return -1 for any other class} */
    static int numberOf(Class<?> type) {
        return NUMBERS.getOrDefault(type, -1);
    }

    static Class<?> type(int number) {
        return ALL.get(number).type;
    }

    static CompactForm form(int number) {
        return ALL.get(number).form;
    }

    private static <T> Known known(
            Class<T> type, Function<T, @Nullable Object @Nullable []> splitter, CompactForm.Maker maker) {
        return new Known(type, new CompactForm(type.getName(), 0, value -> splitter.apply(type.cast(value)), maker));
    }

    private static Known collection(Class<?> type, CompactForm.Maker maker) {
        return known(type, items -> ((Collection<?>) items).toArray(), maker);
    }

    private static long number(@Nullable Object[] parts, int index) {
        return ((Number) Objects.requireNonNull(parts[index])).longValue();
    }

    private static @Nullable Object[] entriesOf(Map<?, ?> map) {
        @Nullable Object[] parts = new Object[2 * map.size()];
        int next = 0;
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            parts[next++] = entry.getKey();
            parts[next++] = entry.getValue();
        }
        return parts;
    }

    private static Map<@Nullable Object, @Nullable Object> fill(
            IntFunction<Map<@Nullable Object, @Nullable Object>> empty, @Nullable Object[] parts) {
        Map<@Nullable Object, @Nullable Object> map = empty.apply(parts.length / 2);
        for (int i = 0; i < parts.length; i += 2) {
            map.put(parts[i], parts[i + 1]);
        }
        return map;
    }

    private static Object immutableMap(@Nullable Object[] parts) {
        return Map.copyOf(fill(HashMap::newHashMap, parts));
    }

    /** The map does not say so, but a copy shows it. */
    @SuppressWarnings("NonApiType")
    private static boolean isInAccessOrder(LinkedHashMap<?, ?> map) {
        @SuppressWarnings("unchecked") // It is emptied first.
        LinkedHashMap<Integer, Integer> probe = (LinkedHashMap<Integer, Integer>) map.clone();
        probe.clear();
        probe.put(0, 0);
        probe.put(1, 1);
        var _ = probe.get(0);
        return probe.firstEntry().getKey() == 1;
    }
}
