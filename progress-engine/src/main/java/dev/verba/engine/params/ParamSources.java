package dev.verba.engine.params;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The places that values come from, and which beats which. */
final class ParamSources {
    private static final String FILE_NAME = "mca-params.conf";

    /** What Open MPI's mpirun sets for every rank, or has itself acted on, so that it merits no warning. */
    private static final String OF_MPIRUN = "(ess|orte|prte|oob|plm|ras|rmaps|routed|hwloc|shmem)(_.*)?"
            + "|pmix|mpi_oversubscribe|initial_wdir|cpu_type|num_procs|prefixes";

    private ParamSources() {}

    static Map<String, Setting> read(Map<String, String> environment, Map<String, String> properties) {
        Map<String, Setting> settings = new HashMap<>();
        // Weakest first, so that each source overwrites those before it.
        Path installation = installation(environment);
        if (installation != null) {
            settings.putAll(ParamFile.read(installation.resolve("etc", FILE_NAME)));
        }
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        settings.putAll(ParamFile.read(Path.of(home, ".verba", FILE_NAME)));
        Map<String, Setting> openMpi = withPrefix(environment, "OMPI_MCA_", "the variable OMPI_MCA_");
        if (environment.containsKey("PMIX_RANK") && environment.containsKey("OMPI_COMM_WORLD_SIZE")) {
            openMpi.keySet().removeIf(name -> name.matches(OF_MPIRUN));
        }
        settings.putAll(openMpi);
        settings.putAll(withPrefix(environment, "VERBA_MCA_", "the variable VERBA_MCA_"));
        settings.putAll(withPrefix(properties, "mca.", "the property -Dmca."));
        settings.putAll(withPrefix(environment, Params.COMMAND_LINE_PREFIX, "the command line, --mca "));
        return settings;
    }

    /** Adds a value of one source. Within a source nothing says which of two values is meant, so they must agree. */
    static void add(Map<String, Setting> source, String name, Setting setting) {
        Setting other = source.putIfAbsent(name.toLowerCase(Locale.ROOT), setting);
        if (other != null && !other.text().equals(setting.text())) {
            throw new ParamException("The parameter " + name + " has two values: \"" + other.text() + "\" (from "
                    + other.origin() + ") and \"" + setting.text() + "\" (from " + setting.origin()
                    + "). Remove one.");
        }
    }

    private static Map<String, Setting> withPrefix(
            Map<String, String> entries, String prefix, String originBeforeName) {
        Map<String, Setting> source = new HashMap<>();
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            if (entry.getKey().startsWith(prefix)) {
                String name = entry.getKey().substring(prefix.length());
                add(source, name, new Setting(entry.getValue().strip(), originBeforeName + name));
            }
        }
        OpenMpiNames.rename(source);
        return source;
    }

    /** {@return the folder that the commands in bin name, or else the one around this class's jar that holds them} */
    private static @Nullable Path installation(Map<String, String> environment) {
        String named = environment.get("VERBA_HOME");
        if (named != null) {
            return Path.of(named);
        }
        for (Path folder = codeLocation(); folder != null; folder = folder.getParent()) {
            if (Files.isRegularFile(folder.resolve("bin", "verba-info"))) {
                return folder;
            }
        }
        return null;
    }

    private static @Nullable Path codeLocation() {
        CodeSource code = ParamSources.class.getProtectionDomain().getCodeSource();
        if (code == null
                || code.getLocation() == null
                || !code.getLocation().getProtocol().equals("file")) {
            return null;
        }
        try {
            return Path.of(code.getLocation().toURI());
        } catch (URISyntaxException e) {
            return null; // Not a place that the JDK's own class loader would name, so not an installation.
        }
    }
}
