package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import dev.verba.engine.params.Params;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The parameters that only {@code mpiexec} reads. They are declared here because its ranks must know them too. */
public final class LauncherParams implements ParamCatalog {
    /** A list as Open MPI writes it: {@code a,b} for only these, {@code ^a,b} for all but these, and empty for all. */
    public record Components(boolean excludes, List<String> names) {
        static Components parse(String text) {
            String list = text.toLowerCase(Locale.ROOT).replace("^", "").strip();
            return new Components(
                    list.isEmpty() || text.startsWith("^"),
                    list.isEmpty() ? List.of() : List.of(list.split("[,\\s]+", -1)));
        }

        /** {@return whether the component that has these names may be used} */
        public boolean allows(List<String> synonyms) {
            return excludes == Collections.disjoint(names, synonyms);
        }
    }

    public static final Param<Components> STARTERS = new Param<>(
            "plm",
            "",
            "ssh (or rsh), slurm, pbs (or tm), lsf, sge or fork; after ^, those not to use",
            "How mpiexec reaches other hosts. Inside a scheduler's job that is by its own command, and otherwise by ssh.",
            Components::parse);

    public static final Param<Components> SCHEDULERS = new Param<>(
            "ras",
            "",
            "slurm, pbs (or tm), lsf, sge (or gridengine), ll, cobalt or none; after ^, those not to use",
            "Whose allocation gives mpiexec its hosts.",
            LauncherParams::schedulers);

    public static final Param<Boolean> ALLOCATION_REQUIRED =
            Param.flag("orte_allocation_required", false, "Whether mpiexec refuses to run outside a scheduler's job.");

    public static final Param<String> MAPPER = new Param<>(
            "rmaps",
            "",
            "seq, round_robin, ppr or rank_file",
            "With seq, as mpiexec --map-by seq. The others follow from the options.",
            LauncherParams::mapper);

    public static final Param<String> EXPORTS =
            Param.text("mca_base_env_list", "", "NAME or NAME=VALUE, parted by semicolons", "As mpiexec -x for each.");

    public static final Param<String> EXPORT_DELIMITER =
            Param.text("mca_base_env_list_delimiter", ";", "a character", "What parts the items of mca_base_env_list.");

    public static final Param<Boolean> WITHOUT_QRSH =
            Param.flag("plm_rsh_disable_qrsh", false, "Whether mpiexec uses ssh in Grid Engine's jobs too.");

    public static final Param<String> SHELL = Param.text(
            "plm_rsh_agent",
            "ssh",
            "a command, with any arguments",
            "What mpiexec logs in to other hosts with. It gets the host and then a command, and must pass on standard input.");

    public static final Param<String> SHELL_ARGUMENTS =
            Param.text("plm_rsh_args", "", "arguments, such as -p 2000", "Further arguments of plm_rsh_agent.");

    public static final Param<Integer> SILENCE = Param.integer(
            "plm_silence_limit",
            30,
            2,
            1_000_000,
            "Seconds without a heartbeat after which mpiexec gives up another host, and that host ends its ranks."
                    + " Starting there may take five times as long. A busy or paused rank does not stop the heartbeats.");

    public static final Param<String> SRUN_ARGUMENTS = Param.text(
            "plm_slurm_args",
            "",
            "arguments, such as --gres=none",
            "Further arguments of the srun that starts the agents.");

    public static final Param<Integer> GRACE = Param.integer(
            "odls_base_sigkill_timeout",
            2,
            0,
            1_000_000,
            "Seconds between SIGTERM and SIGKILL when a job is ended, in which shutdown hooks can save their state. The"
                    + " job ends sooner if all have.");

    public static final Param<Boolean> SPARES_CHILDREN = Param.flag(
            "odls_base_signal_direct_children_only",
            false,
            "Whether a forwarded signal goes only to the process that mpiexec started, and not to that one's children.");

    public static final Param<List<String>> FORWARDED_SIGNALS = new Param<>(
            "ess_base_forward_signals",
            "",
            "none, all, or names or numbers from " + SignalNames.OPTIONAL,
            "The signals that mpiexec passes on to the ranks, besides " + SignalNames.USUAL + ".",
            SignalNames::forwarded);

    @Override
    public List<Param<?>> parameters() {
        return List.of(
                STARTERS,
                SCHEDULERS,
                ALLOCATION_REQUIRED,
                MAPPER,
                EXPORTS,
                EXPORT_DELIMITER,
                WITHOUT_QRSH,
                Param.text(
                        Params.FILE_LISTS.getFirst(), "", "files", "Further parameter files, of which the first wins."),
                Param.text(Params.FILE_LISTS.getLast(), "", "files", "As mpiexec --tune."),
                SHELL,
                SHELL_ARGUMENTS,
                SILENCE,
                SRUN_ARGUMENTS,
                GRACE,
                SPARES_CHILDREN,
                FORWARDED_SIGNALS);
    }

    private static Components schedulers(String text) {
        Components list = Components.parse(text);
        if (!list.allows(List.of("slurm pbs tm lsf sge gridengine ll loadleveler cobalt none user".split(" ", -1)))
                && !list.excludes) {
            throw new IllegalArgumentException("no such scheduler");
        }
        return list;
    }

    private static String mapper(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (!name.startsWith("^") && !name.matches("|seq|(round_robin|rr|ppr|rank_file|,)+")) {
            throw new IllegalArgumentException("no such mapper");
        }
        return name;
    }
}
