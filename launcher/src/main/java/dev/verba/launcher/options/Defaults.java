package dev.verba.launcher.options;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.bootstrap.mpiexec.OptionParams;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.launcher.options.Section.Use;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The options that parameters and variables stand for. Of one kind, a typed option is the strongest, then a parameter,
 * then a variable of MPICH's, and then a parameter file. What bears on placement or login and cannot be done is refused.
 */
final class Defaults {
    /** Options that answer the same question. */
    private static final List<Set<Option>> KINDS = List.of(
            EnumSet.of(Option.HOSTS, Option.HOSTFILE, Option.MACHINEFILE, Option.MPICH_HOSTS, Option.MPICH_HOSTFILE),
            EnumSet.of(
                    Option.MAP_BY, Option.BY_NODE, Option.BY_SLOT, Option.BY_CORE, Option.BY_SOCKET, Option.RANKFILE),
            EnumSet.of(
                    Option.PER_NODE,
                    Option.MPICH_PER_NODE,
                    Option.ONE_PER_NODE,
                    Option.PER_SOCKET,
                    Option.PER_UNIT,
                    Option.RANKFILE),
            EnumSet.of(Option.CORES_PER_RANK, Option.RANKFILE),
            EnumSet.of(Option.CPU_SET, Option.RANKFILE),
            EnumSet.of(Option.BIND_TO, Option.BIND_TO_CORE, Option.BIND_TO_SOCKET, Option.BIND_TO_NONE),
            EnumSet.of(Option.OVERSUBSCRIBE, Option.NO_OVERSUBSCRIBE));

    /** On each line an option, the parameter that it sets or a dash, and MPICH's variables for it. Intel's are those that Kubeflow sets. */
    private static final String VARIABLES = """
            -f - HYDRA_HOST_FILE I_MPI_HYDRA_HOST_FILE
            -ppn - I_MPI_PERHOST
            -bind-to - HYDRA_BINDING
            -map-by - HYDRA_MAPPING
            -membind - HYDRA_MEMBIND
            -usize - MPIEXEC_UNIVERSE_SIZE
            -timeout - MPIEXEC_TIMEOUT
            -rmk ras HYDRA_RMK
            -launcher plm HYDRA_LAUNCHER HYDRA_BOOTSTRAP
            -launcher-exec plm_rsh_agent HYDRA_LAUNCHER_EXEC HYDRA_BOOTSTRAP_EXEC
            -bootstrap-exec-args plm_rsh_args HYDRA_LAUNCHER_EXTRA_ARGS HYDRA_LAUNCH_EXTRA_ARGS\
             I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS
            -iface btl_tcp_if_include HYDRA_IFACE""";

    /** What Slurm sets in every job, and Intel's words for one rank in each slot. */
    private static final Pattern SAYS_NOTHING =
            Pattern.compile("HYDRA_BOOTSTRAP=slurm|.*=--external-launcher|I_MPI_PERHOST=all.*");

    /** Open MPI's parameters on placement and login, apart from those that are {@link #HARMLESS} or declared. */
    private static final Pattern BEARING = Pattern.compile("(rmaps|hwloc)_.*|ras_(simulator_.*|base_multiplier)"
            + "|(orte|prte)_(max_vm_size|launch_agent|fork_agent|exec_agent|node_regex|soft_locations|daemon_cores)"
            + "|(orte|prte)_(hostfile|process_binding)|(mpi|opal)_paffinity_.*|rds_hostfile_path"
            + "|plm_(rsh|ssh)_(chdir|pass_libpath)");

    private static final Pattern HARMLESS = Pattern.compile(".*(verbose|priority|display|inherit|failure_action).*");
    private static final Set<String> OFF = Set.of("", "0", "false", "no", "none", "orted", "prted");

    private final Map<String, Option> byName = Option.byName();
    private final List<Use> stronger;
    private final List<Use> found = new ArrayList<>();

    /** {@code params} are those in force with the typed options. */
    Defaults(List<Use> typed, Params params, Map<String, String> environment) {
        stronger = new ArrayList<>(typed);
        refuseWhatCannotBeDone(params);
        addParameters(params, false);
        stronger.addAll(found);
        addVariables(params, environment);
        stronger.addAll(found);
        addParameters(params, true);
        // To MPICH, rsh is the command of that name, where to Open MPI it is the kind that includes ssh.
        if (stronger.stream()
                        .anyMatch(use ->
                                use.option() == Option.LAUNCHER && use.value().equals("rsh"))
                && !params.given().containsKey(LauncherParams.SHELL.name())) {
            add(Option.LAUNCHER_COMMAND, "-launcher", List.of("rsh : ssh"));
        }
        addExports(params);
    }

    List<Use> uses() {
        return found;
    }

    private void addParameters(Params params, boolean ofFiles) {
        Map<String, String> given = params.given();
        for (OptionParams.Equivalent each : OptionParams.ALL) {
            Param<?> param = each.param();
            if (!given.containsKey(param.name()) || params.setting(param).isOfFile() != ofFiles) {
                continue;
            }
            String name = "The parameter " + param.name() + " (from "
                    + params.setting(param).origin() + ")";
            Option option = Objects.requireNonNull(byName.get(each.option()));
            Object value = params.get(param);
            if (value instanceof String text && !text.isEmpty() && !isNoHosts(option, text)) {
                add(option, name, List.of(text));
            } else if (value.equals(true)) {
                add(option, name, List.of());
            }
        }
        if (params.get(LauncherParams.MAPPER).equals("seq")
                && params.setting(LauncherParams.MAPPER).isOfFile() == ofFiles) {
            add(Option.MAP_BY, "The parameter rmaps", List.of("seq"));
        }
    }

    private static void refuseWhatCannotBeDone(Params params) {
        Map<String, String> others = params.given();
        OptionParams.ALL.forEach(each -> others.remove(each.param().name()));
        others.forEach((name, value) -> {
            if (BEARING.matcher(name).matches()
                    && !HARMLESS.matcher(name).matches()
                    && !OFF.contains(value.toLowerCase(Locale.ROOT))) {
                throw new ParamException("The parameter " + name + " (from "
                        + params.setting(Param.text(name, "", "", "")).origin()
                        + ") bears on where or how ranks start, and Verba cannot do what it asks. Remove it;"
                        + " docs/placement.md has what can be done.");
            }
        });
    }

    private static boolean isNoHosts(Option option, String text) {
        return text.equals("none") && (option == Option.HOSTS || option == Option.DEFAULT_HOSTFILE);
    }

    private void addVariables(Params params, Map<String, String> environment) {
        for (String line : VARIABLES.split("\n", -1)) {
            String[] words = line.split(" ", -1);
            boolean open = !params.given().containsKey(words[1])
                    || params.setting(Param.text(words[1], "", "", "")).isOfFile();
            for (int i = 2; i < words.length && open; i++) {
                String value = environment.getOrDefault(words[i], "");
                if (!value.isBlank()
                        && !SAYS_NOTHING.matcher(words[i] + "=" + value).matches()) {
                    add(Objects.requireNonNull(byName.get(words[0])), words[i], List.of(value.strip()));
                    open = false;
                }
            }
        }
        // Within a job of Open MPI's or of ours, this one tells of that job.
        if (!environment.containsKey("OMPI_COMM_WORLD_SIZE") && !Section.has(found, Option.UNIVERSE)) {
            String universe = environment.getOrDefault("OMPI_UNIVERSE_SIZE", "");
            if (!universe.isBlank()) {
                add(Option.UNIVERSE, "OMPI_UNIVERSE_SIZE", List.of(universe));
            }
        }
    }

    /** A typed {@code -x} comes after these, and so beats them. */
    private void addExports(Params params) {
        List<String> exports = new ArrayList<>(params.exports());
        exports.addAll(List.of(params.get(LauncherParams.EXPORTS)
                .split(Pattern.quote(params.get(LauncherParams.EXPORT_DELIMITER)), -1)));
        for (String export : exports) {
            if (!export.isBlank()) {
                found.add(new Use(Option.EXPORT, "mca_base_env_list", List.of(export.strip())));
            }
        }
    }

    /** {@return the variables that give ranks, which may run in another folder, the whole paths of parameter files} */
    static Map<String, String> withWholePaths(Map<String, String> variables, Params params) {
        for (String name : Params.FILE_LISTS) {
            List<String> files = Params.files(params.given().getOrDefault(name, "")).stream()
                    .map(file -> Path.of(file).toAbsolutePath().toString())
                    .toList();
            if (!files.isEmpty()) {
                variables.put(Params.COMMAND_LINE_PREFIX + name, String.join(",", files));
            }
        }
        return variables;
    }

    private void add(Option option, String name, List<String> values) {
        Use use = new Use(option, name, values);
        if (stronger.stream().noneMatch(other -> areOfOneKind(use, other))) {
            found.add(use);
        }
    }

    private static boolean areOfOneKind(Use one, Use other) {
        // A policy that is only a modifier, such as :OVERSUBSCRIBE, goes with any other.
        if (isModifier(one) || isModifier(other)) {
            return false;
        }
        return one.option() == other.option()
                || KINDS.stream().anyMatch(kind -> kind.contains(plain(one)) && kind.contains(plain(other)))
                || (one.option() == Option.MPICH_HOSTFILE && other.option() == Option.DEFAULT_HOSTFILE)
                || (one.option() == Option.DEFAULT_HOSTFILE && other.option() == Option.MPICH_HOSTFILE);
    }

    private static boolean isModifier(Use use) {
        return (use.option() == Option.MAP_BY || use.option() == Option.BIND_TO)
                && use.value().startsWith(":");
    }

    /** {@return the option that says the same more plainly} */
    private static Option plain(Use use) {
        return switch (use.option() == Option.MAP_BY ? use.parts().getFirst() : "") {
            case "ppr" -> Option.PER_UNIT;
            case "rankfile" -> Option.RANKFILE;
            default -> use.option();
        };
    }
}
