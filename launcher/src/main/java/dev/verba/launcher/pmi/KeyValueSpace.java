package dev.verba.launcher.pmi;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.util.HashMap;
import java.util.Map;

/** What ranks have put, which can be got after the next barrier. */
final class KeyValueSpace {
    /** A rank publishes a few addresses, far below this. */
    private static final long MAX_CHARS_PER_RANK = 16 << 20;

    private final Map<String, String> visible = new HashMap<>();
    private final Map<String, String> staged = new HashMap<>();
    private final long[] storedChars;

    KeyValueSpace(int size, Map<String, String> given) {
        storedChars = new long[size];
        visible.putAll(given);
    }

    /** {@return the answer} */
    PmiMessage put(int rank, PmiMessage request) {
        String key = request.field("key");
        String value = request.field("value");
        storedChars[rank] += key.length() + value.length();
        if (storedChars[rank] > MAX_CHARS_PER_RANK) {
            return PmiService.failure("put_result", "a rank may publish at most 16 MiB");
        }
        staged.put(key, value);
        return PmiService.success("put_result");
    }

    /** {@return the answer} */
    PmiMessage get(String key) {
        String value = visible.get(key);
        return value == null
                ? PmiService.failure("get_result", "no such key")
                : PmiService.success("get_result").with("value", value);
    }

    void commit() {
        visible.putAll(staged);
        staged.clear();
    }
}
