package dev.verba.tools.trace;

import java.util.HexFormat;

/** The members of a JSON object, without its braces, in ASCII and on one line. */
final class Json {
    /** Keeps an event small, whatever an exception has to say. */
    private static final int MAX_TEXT_CHARS = 2000;

    private final StringBuilder text = new StringBuilder(128);

    Json add(String key, long value) {
        key(key).append(value);
        return this;
    }

    Json add(String key, String value) {
        key(key).append('"');
        for (int i = 0; i < Math.min(value.length(), MAX_TEXT_CHARS); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                text.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                text.append(c);
            }
        }
        text.append('"');
        return this;
    }

    /** Adds a time that is not negative, as the format's microseconds. */
    Json addTime(String key, long nanos) {
        long fraction = nanos % 1000;
        key(key).append(nanos / 1000)
                .append(fraction < 10 ? ".00" : fraction < 100 ? ".0" : ".")
                .append(fraction);
        return this;
    }

    /** Adds an object that has the members of both, which other instances have made. */
    Json addObject(String key, String members, String more) {
        key(key).append('{')
                .append(members)
                .append(members.isEmpty() || more.isEmpty() ? "" : ",")
                .append(more)
                .append('}');
        return this;
    }

    private StringBuilder key(String key) {
        return text.append(text.isEmpty() ? "\"" : ",\"").append(key).append("\":");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
