package dev.verba.engine.params;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;

/** Any parameter file, and any value of any parameter, is taken or refused with a message. */
public final class ParamFileFuzz {
    private static final SortedMap<String, Param<?>> DECLARED = ParamCatalog.declared();

    private ParamFileFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        Map<String, Setting> settings;
        try {
            settings = ParamFile.parse(text, "file");
        } catch (ParamException _) {
            return;
        }
        if (!text.contains("\r")) {
            assertEquals(settings, ParamFile.parse(text.replace("\n", "\r\n"), "file"));
        }
        Map<String, String> values = new HashMap<>();
        settings.forEach((name, setting) -> values.put(name, setting.text()));
        validate(values);
        // The fuzzer would take long to spell every name.
        values.values().stream()
                .limit(1)
                .forEach(value -> DECLARED.keySet().forEach(name -> validate(Map.of(name, value))));
    }

    private static void validate(Map<String, String> values) {
        try {
            Params.of(values).validate(DECLARED);
        } catch (ParamException _) {
            // Refused.
        }
    }
}
