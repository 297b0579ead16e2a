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

    @Override
    public List<Param<?>> parameters() {
        return List.of(MAY_USE_SRUN, SHELL, SHELL_ARGUMENTS, SILENCE);
    }

    /** Open MPI's scripts also name launchers that we lack, such as in {@code ^tm}. */
    private static boolean allowsSrun(String text) {
        String list = text.toLowerCase(Locale.ROOT);
        return list.isEmpty() || list.startsWith("^") != list.contains("slurm");
    }
}
