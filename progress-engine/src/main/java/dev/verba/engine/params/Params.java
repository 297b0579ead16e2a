package dev.verba.engine.params;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The parameter values of one rank. Immutable. */
public final class Params {
    /** Followed by a parameter's name, the variable through which {@code mpiexec} hands on an {@code --mca} value. */
    public static final String COMMAND_LINE_PREFIX = "VERBA_MPIEXEC_MCA_";

    /** The parameters that name further parameter files, weakest first. Only the first may name one that is missing. */
    public static final List<String> FILE_LISTS = List.of("mca_base_param_files", "mca_base_envar_file_prefix");

    private final SortedMap<String, Setting> settings;
    private final List<String> exports = new ArrayList<>();

    private Params(Map<String, Setting> settings) {
        this.settings = new TreeMap<>(settings);
        for (Map.Entry<String, Setting> each : settings.entrySet()) {
            if (each.getKey().startsWith(ParamFile.EXPORT)) {
                exports.add(each.getValue().text());
                this.settings.remove(each.getKey());
            }
        }
        OpenMpiNames.followUcx(this.settings);
    }

    /** {@return exactly these values, and defaults for the rest} */
    public static Params of(Map<String, String> values) {
        Map<String, Setting> settings = new HashMap<>();
        values.forEach((name, text) -> settings.put(name, new Setting(text, "the program")));
        return new Params(settings);
    }

    /**
     * {@return what this process was given, by every source}
     *
     * @throws ParamException if a file is malformed, or one source gives a name two values
     */
    public static Params load() {
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            properties.put(name, System.getProperty(name, ""));
        }
        return load(System.getenv(), properties);
    }

    /** {@return what {@link #load()} finds in a process with this environment and these system properties} */
    public static Params load(Map<String, String> environment, Map<String, String> properties) {
        return new Params(ParamSources.read(environment, properties));
    }

    /** {@return these values, but for those that the program sets in code} */
    public Params overriddenBy(Map<String, String> values) {
        Map<String, Setting> own = new HashMap<>();
        values.forEach((name, text) -> own.put(name, new Setting(text, "the program")));
        OpenMpiNames.rename(own);
        Map<String, Setting> all = new HashMap<>(settings);
        all.putAll(own);
        return new Params(all);
    }

    /**
     * {@return the parameter's value}
     *
     * @throws ParamException if it was given a value that it does not allow
     */
    public <T> T get(Param<T> param) {
        Setting setting = setting(param);
        try {
            return param.parser().apply(setting.text());
        } catch (IllegalArgumentException e) {
            throw new ParamException("The parameter " + param.name() + " cannot be \"" + setting.text() + "\" (from "
                    + setting.origin() + "). Allowed: " + param.allowed() + ".");
        }
    }

    /** {@return every value that was given, as it was written, by name} */
    public Map<String, String> given() {
        Map<String, String> texts = new TreeMap<>();
        settings.forEach((name, setting) -> texts.put(name, setting.text()));
        return texts;
    }

    /**
     * {@return these values, but for one that the program has chosen}
     *
     * @throws ParamException if it is not allowed
     */
    public Params with(Param<?> param, String text) {
        Params params = overriddenBy(Map.of(param.name(), text.strip()));
        var _ = params.get(param);
        return params;
    }

    /** {@return the files in a value of one of the {@link #FILE_LISTS}} */
    public static List<String> files(String list) {
        return Stream.of(list.split("[,:]", -1))
                .map(String::strip)
                .filter(file -> !file.isEmpty() && !file.equals("none"))
                .toList();
    }

    /** {@return what follows each {@code -x} in the parameter files: {@code NAME} or {@code NAME=VALUE}} */
    public List<String> exports() {
        return List.copyOf(exports);
    }

    /** {@return the parameter's value as it was written, and where} */
    public Setting setting(Param<?> param) {
        Setting given = settings.get(param.name());
        return given != null ? given : new Setting(param.defaultText(), "the default");
    }

    /**
     * Checks the values in force against the declarations of every {@link ParamCatalog}.
     *
     * @return a warning for each name that is not declared, but only one for all that are Open MPI's
     * @throws ParamException if a value is not allowed
     */
    public List<String> validate() {
        // Loading the catalogs takes start-up time, and most jobs set nothing.
        return settings.isEmpty() ? List.of() : validate(ParamCatalog.declared());
    }

    List<String> validate(SortedMap<String, Param<?>> declared) {
        List<String> warnings = new ArrayList<>();
        List<String> foreign = new ArrayList<>();
        for (Map.Entry<String, Setting> given : settings.entrySet()) {
            Param<?> param = declared.get(given.getKey());
            if (param != null) {
                get(param);
            } else if (OpenMpiNames.isTheirs(given.getKey()) && !Spelling.isSlip(given.getKey(), declared.keySet())) {
                foreign.add(given.getKey());
            } else {
                String nearest = Spelling.nearest(given.getKey(), declared.keySet());
                warnings.add("Ignoring the unknown parameter " + given.getKey() + " (from "
                        + given.getValue().origin() + "). "
                        + (nearest == null ? "verba-info lists the known ones." : "Did you mean " + nearest + "?"));
            }
        }
        String notice = foreign.isEmpty() ? "" : OpenMpiNames.notice(foreign, settings);
        if (!notice.isEmpty()) {
            warnings.add(notice);
        }
        return warnings;
    }
}
