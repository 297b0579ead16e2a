package mpi;

import dev.verba.engine.params.Params;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Parameters that a program sets in code, which beat those of every other source. */
record ProgramParameters(Map<String, String> values) {
    static final ProgramParameters NONE = new ProgramParameters(Map.of());

    ProgramParameters with(String parameter, String value) {
        String name = parameter.strip().toLowerCase(Locale.ROOT);
        if (name.equals("mpi_tools")) {
            throw new IllegalArgumentException(
                    "Tools are chosen for a whole JVM. Start it with -Dmca.mpi_tools=" + value + ".");
        }
        Map<String, String> more = new HashMap<>(values);
        more.put(name, value.strip());
        return new ProgramParameters(more);
    }

    Params load() {
        return Params.load().overriddenBy(values);
    }
}
