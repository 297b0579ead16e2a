package dev.verba.engine.params;

import java.io.File;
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
        // Weakest first, so that each source overwrites those before it.
        Map<String, Setting> given = withPrefix(environment, "PRTE_MCA_", "the variable PRTE_MCA_");
        given.putAll(withPrefix(environment, "OMPI_MCA_", "the variable OMPI_MCA_"));
        if (environment.containsKey("PMIX_RANK") && environment.containsKey("OMPI_COMM_WORLD_SIZE")) {
            given.keySet().removeIf(name -> name.matches(OF_MPIRUN) || environment.containsKey("PRTE_MCA_" + name));
        }
        given.putAll(withPrefix(environment, "VERBA_MCA_", "the variable VERBA_MCA_"));
        given.putAll(withPrefix(properties, "mca.", "the property -Dmca."));
        given.putAll(withPrefix(environment, Params.COMMAND_LINE_PREFIX, "the command line, --mca "));

        Map<String, Setting> settings = new HashMap<>();
        Path installation = installation(environment);
        if (installation != null) {
            settings.putAll(ParamFile.read(installation.resolve("etc", FILE_NAME)));
        }
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        settings.putAll(ParamFile.read(Path.of(home, ".verba", FILE_NAME)));
        for (String list : Params.FILE_LISTS) {
            Setting files = given.getOrDefault(list, settings.get(list));
            if (files != null) {
                readAll(files, !list.equals(Params.FILE_LISTS.getFirst()), settings);
            }
        }
        settings.putAll(given);
        return settings;
    }

    /** As in Open MPI, the first file of a list is the strongest. */
    private static void readAll(Setting list, boolean required, Map<String, Setting> settings) {
        for (String file : Params.files(list.text()).reversed()) {
            if (required && !new File(file).exists()) {
                throw new ParamException("There is no parameter file " + file + " (from " + list.origin() + ").");
            }
            settings.putAll(new File(file).exists() ? ParamFile.read(Path.of(file)) : Map.of());
        }
    }

    /** Adds a value of one source. Within a source nothing says which of two values is meant, so they must agree. */
    private static void add(Map<String, Setting> source, String name, Setting setting) {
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
