package dev.verba.engine.params;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * The declaration of one parameter. Declare it beside the code that reads it, and list it in a {@link ParamCatalog}.
 *
 * @param allowed the values it takes, in words, with their unit
 * @param parser throws {@link IllegalArgumentException} for a value that is not allowed
 */
public record Param<T>(String name, String defaultText, String allowed, String help, Function<String, T> parser) {
    /** A size in bytes, with an optional suffix k, m or g. */
    public static Param<Long> bytes(String name, String defaultText, long min, long max, String help) {
        return new Param<>(name, defaultText, "bytes, " + min + " to " + max, help, text -> number(text, min, max));
    }

    public static Param<Integer> integer(String name, int defaultValue, int min, int max, String help) {
        return new Param<>(
                name, Integer.toString(defaultValue), min + " to " + max, help, text -> (int) number(text, min, max));
    }

    public static Param<Boolean> flag(String name, boolean defaultValue, String help) {
        return new Param<>(name, Boolean.toString(defaultValue), "true or false", help, Param::truth);
    }

    public static Param<String> text(String name, String defaultText, String allowed, String help) {
        return new Param<>(name, defaultText, allowed, help, Function.identity());
    }

    /** One of an enum's constants, written in lower case. */
    public static <E extends Enum<E>> Param<E> choice(String name, E defaultValue, String help) {
        Class<E> type = defaultValue.getDeclaringClass();
        List<String> names =
                List.of(type.getEnumConstants()).stream().map(Param::lowerCase).toList();
        return new Param<>(
                name,
                lowerCase(defaultValue),
                String.join(", ", names),
                help,
                text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
    }

    /** {@return whether this could name a parameter: it has only ASCII letters, digits and underscores} */
    public static boolean isName(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != '_' && !(c < 128 && Character.isLetterOrDigit(c))) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static long number(String text, long min, long max) {
        int suffix = text.isEmpty() ? -1 : "kmg".indexOf(Character.toLowerCase(text.charAt(text.length() - 1)));
        long scale = 1L << (10 * (suffix + 1));
        long value = Long.decode(suffix < 0 ? text : text.substring(0, text.length() - 1));
        if (value > max / scale || value < Math.ceilDiv(min, scale)) {
            throw new IllegalArgumentException("out of range");
        }
        return value * scale;
    }

    private static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "enabled" -> true;
            case "false", "f", "no", "n", "disabled" -> false;
            default -> Long.decode(text) != 0;
        };
    }
}
