package dev.verba.engine.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/** One line of PMI-1: {@code cmd=NAME}, then {@code key=value} pairs, parted by spaces. */
public final class PmiMessage {
    /** Far above PMI's own 1,024, because an abort sent to our {@code mpiexec} carries a stack trace. */
    public static final int MAX_LINE_BYTES = 1 << 20;

    private final Map<String, String> fields = new LinkedHashMap<>();

    private PmiMessage() {}

    public static PmiMessage command(String name) {
        return new PmiMessage().with("cmd", name);
    }

    /** Accepts any line: a word that is no pair, as in some launchers' error texts, is skipped. */
    public static PmiMessage parse(String line) {
        PmiMessage message = new PmiMessage();
        for (String word : line.split(" ", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) {
                message.fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        return message;
    }

    /** {@return these bytes in characters that every launcher passes unchanged} */
    public static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    public static byte[] decode(String text) {
        return Base64.getUrlDecoder().decode(text);
    }

    /** Appends a field, whose value has no space or newline. */
    public PmiMessage with(String key, Object value) {
        fields.put(key, value.toString());
        return this;
    }

    public String command() {
        return field("cmd");
    }

    /** {@return the field's value, which is empty if there is no such field} */
    public String field(String key) {
        return fields.getOrDefault(key, "");
    }

    /** Launchers leave {@code rc} out of some answers that cannot fail. */
    public boolean succeeded() {
        return fields.getOrDefault("rc", "0").equals("0");
    }

    /** {@return the line, with its newline} */
    public byte[] bytes() {
        return (this + "\n").getBytes(US_ASCII);
    }

    @Override
    public String toString() {
        StringBuilder line = new StringBuilder();
        for (Map.Entry<String, String> field : fields.entrySet()) {
            line.append(line.isEmpty() ? "" : " ").append(field.getKey() + "=" + field.getValue());
        }
        return line.toString();
    }
}
