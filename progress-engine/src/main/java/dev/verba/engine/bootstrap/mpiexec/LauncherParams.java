package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.params.Param;
import dev.verba.engine.params.ParamCatalog;
import java.util.List;
import java.util.Locale;

/** The parameters that only {@code mpiexec} reads. They are declared here because its ranks must know them too. */
public final class LauncherParams implements ParamCatalog {
    public static final Param<Boolean> MAY_USE_SRUN = new Param<>(
            "plm",
            "",
            "slurm, or ssh (or rsh, ^slurm)",
            "How mpiexec reaches other hosts. Unless it is ssh, that is srun inside a Slurm allocation.",
            LauncherParams::allowsSrun);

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
                MAY_USE_SRUN,
                SHELL,
                SHELL_ARGUMENTS,
                SILENCE,
                SRUN_ARGUMENTS,
                GRACE,
                SPARES_CHILDREN,
                FORWARDED_SIGNALS);
    }

    /** Open MPI's scripts also name launchers that we lack, such as in {@code ^tm}. */
    private static boolean allowsSrun(String text) {
        String list = text.toLowerCase(Locale.ROOT);
        return list.isEmpty() || list.startsWith("^") != list.contains("slurm");
    }
}
