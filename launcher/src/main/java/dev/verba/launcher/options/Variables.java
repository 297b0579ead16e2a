package dev.verba.launcher.options;

import dev.verba.engine.params.Params;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.program.Api;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What options add to the environment of ranks: variables, and parameters in the form of variables. */
final class Variables {
    private Variables() {}

    /** {@return the variables of the program with these options of its own, which beat those of other programs} */
    static Map<String, String> of(List<Use> all, List<Use> own, Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>();
        List<String> tools = new ArrayList<>();
        List<String> tunings = new ArrayList<>();
        for (Use use : all) {
            switch (use.option()) {
                case PARAMETER ->
                    setParameter(variables, use.value(), use.values().getLast());
                case LAUNCHER -> setParameter(variables, "plm", use.value());
                case LAUNCHER_COMMAND -> setParameter(variables, "plm_rsh_agent", use.value());
                case LAUNCHER_ARGUMENTS -> setParameter(variables, "plm_rsh_args", use.value());
                case SCHEDULER -> setParameter(variables, "ras", use.value());
                case TUNE -> tunings.add(use.value());
                case INTERFACE -> setParameter(variables, "btl_tcp_if_include", use.value());
                case FAULT_TOLERANCE -> setParameter(variables, "mpi_ft_enable", tolerance(use));
                case FORWARD_SIGNALS -> setParameter(variables, "ess_base_forward_signals", use.value());
                case INITIAL_HANDLER -> setParameter(variables, "mpi_initial_errhandler", use.value());
                case MEMORY_KINDS -> setParameter(variables, "mpi_memory_alloc_kinds", use.value());
                case API -> variables.put(Api.VARIABLE, use.value());
                case TOOL -> tools.add(use.value());
                case EXPORT, EXPORT_LIST, GLOBAL_VARIABLE -> setVariables(variables, use, environment);
                default -> {}
            }
        }
        if (!tools.isEmpty()) {
            setParameter(variables, "mpi_tools", String.join(",", tools));
        }
        if (!tunings.isEmpty()) {
            setParameter(variables, Params.FILE_LISTS.getLast(), String.join(",", tunings));
        }
        for (Use use : own) {
            if (use.option() == Option.EXPORT || use.option() == Option.VARIABLE) {
                setVariables(variables, use, environment);
            }
        }
        return variables;
    }

    private static String tolerance(Use use) {
        return switch (use.value().toLowerCase(Locale.ROOT)) {
            case "ulfm", "mpi", "yes", "true" -> "true";
            case "no", "false" -> "false";
            default -> throw new UsageException(use.name() + " needs ulfm or no, not \"" + use.value() + "\".");
        };
    }

    private static void setParameter(Map<String, String> variables, String name, String value) {
        String earlier = variables.put(Params.COMMAND_LINE_PREFIX + name.toLowerCase(Locale.ROOT), value);
        if (earlier != null && !earlier.equals(value)) {
            throw new UsageException(
                    "The parameter " + name + " is given twice. Give it once; a list is written with commas.");
        }
    }

    private static void setVariables(Map<String, String> variables, Use use, Map<String, String> environment) {
        if (use.option() == Option.EXPORT_LIST) {
            for (String name : use.value().split(",", -1)) {
                set(variables, List.of(name), use, environment);
            }
        } else {
            set(
                    variables,
                    use.option() == Option.EXPORT ? List.of(use.value().split("=", 2)) : use.values(),
                    use,
                    environment);
        }
    }

    /** A name alone passes our own value on, even if it is one of those that do not travel by themselves. */
    private static void set(
            Map<String, String> variables, List<String> nameAndValue, Use use, Map<String, String> environment) {
        String name = nameAndValue.getFirst();
        if (name.isEmpty() || name.contains("=")) {
            throw new UsageException(use.name() + " needs " + use.option().label + ".");
        }
        String value = nameAndValue.size() == 2 ? nameAndValue.getLast() : environment.get(name);
        if (value != null) {
            variables.put(name, value);
        }
    }
}
