package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Scheduler;
import dev.verba.launcher.hosts.SlurmAllocation;
import dev.verba.launcher.program.Executable;
import dev.verba.launcher.site.OwnGroup;
import dev.verba.launcher.site.RankCommand;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * How to get an agent on another host. The remote command is always the one word {@code /bin/sh}, which no login shell
 * can misread, and its script comes on standard input, which no other user can see.
 */
public final class Login {
    /** What describes a host or a login, and not the job, or what a shell will not have set. */
    private static final Pattern STAYS_HERE = Pattern.compile("HOST|HOSTNAME|HOME|USER|LOGNAME|MAIL|SHELL|SHLVL|_"
            + "|PWD|OLDPWD|DISPLAY|XAUTHORITY|KRB5CCNAME|(SSH|XDG|DBUS|BASH)_.*|SHELLOPTS|BASHOPTS|E?UID|PPID|OPTIND"
            + "|SLURMD_NODENAME|VERBA_(JOB|LAUNCHER)_.*");

    /** What a scheduler's own start sets for each node, where the values of the first would be wrong. */
    private static final Pattern OF_THE_NODE =
            Pattern.compile("(PBS|LSB|LSF|SGE)_.*|QUEUE|NCPUS|(CUDA|ROCR|HIP)_VISIBLE_DEVICES");

    private final Params params;
    private final Map<String, String> environment;
    private final boolean srun;
    private final RemoteShell shell;

    public Login(Params params, Map<String, String> environment) {
        this.params = params;
        this.environment = environment;
        this.srun = SlurmAllocation.surrounds(environment)
                && params.get(LauncherParams.STARTERS).allows(Scheduler.SLURM.names());
        this.shell = new RemoteShell(params, environment);
    }

    /** {@return whether a {@link SlurmStep} takes the place of logins} */
    boolean usesSrun() {
        return srun;
    }

    int silenceSeconds() {
        return params.get(LauncherParams.SILENCE);
    }

    /** Begins the login, and does not wait. */
    LoginProcess start(Host host) throws IOException {
        List<String> words = shell.words(host);
        String tool = words.getFirst();
        if (Executable.find(tool, environment.getOrDefault("PATH", "/usr/bin:/bin")) == null) {
            throw new UnreachableException("Starting ranks on " + host.name() + " needs the command " + tool
                    + ", which is not on the PATH. Install it, or name another with --mca plm_rsh_agent.");
        }
        String script = script(environment, Login::travels);
        if (RemoteShell.hasNoStreams(words)) {
            return new LoginProcess(new CallBack(words, host, environment), tool, script, _ -> CallBack.REMEDY);
        }
        words.add("/bin/sh");
        return new LoginProcess(
                new ProcessBuilder(OwnGroup.command(words)).start(), tool, script, said -> remedy(host, said));
    }

    /** {@return one compound command, so that the shell has read it all before the agent reads on} */
    static String script(Map<String, String> environment, Predicate<String> travels) {
        StringBuilder script = new StringBuilder("{\n");
        boolean inJob = Scheduler.around(environment) != null;
        environment.forEach((name, value) -> {
            if (travels.test(name)) {
                script.append(inJob && OF_THE_NODE.matcher(name).matches() ? "[ \"${" + name + "+set}\" ] || " : "");
                script.append("export " + name + "=" + quoted(value) + (name.equals("PATH") ? ":\"$PATH\"\n" : "\n"));
            }
        });
        if (travels.test("TMPDIR") && !environment.containsKey("TMPDIR")) {
            script.append("unset TMPDIR\n"); // Compiled classes must get the same path there.
        }
        return script
                + """
                verba_java=%s verba_home=%s
                export %s="${verba_node-%s}"
                [ ! -x "$verba_java/bin/java" ] || export JAVA_HOME="$verba_java"
                [ ! -x "$verba_home/bin/mpiexec" ] || exec "$verba_home/bin/mpiexec" %s
                echo "Verba is not in $verba_home there. Every host needs it at the same path." >&2
                exit 127
                }
                """.formatted(
                                quoted(System.getProperty("java.home")),
                                quoted(environment.getOrDefault("VERBA_HOME", "")),
                                Agent.ADDRESS,
                                AgentLine.SOLE,
                                Agent.ARGUMENT);
    }

    /** {@return what to do about a login that failed with these words, or nothing} */
    private static String remedy(Host host, String said) {
        if (said.contains("Permission denied") || said.contains("Host key verification failed")) {
            return "mpiexec cannot answer prompts: \"ssh " + RemoteShell.target(host)
                    + " true\" must work without one. Connect once"
                    + " to accept the host's key, and use ssh-copy-id or ssh-agent in place of a password.";
        }
        if (said.contains("didn't accept task")) {
            return "Grid Engine starts tasks only in a parallel environment with control_slaves TRUE. Ask for one, or"
                    + " use --mca plm ssh.";
        }
        return said.contains("Could not resolve") ? "Check the name in --host or the hostfile." : "";
    }

    private static boolean travels(String name) {
        return name.matches("[A-Za-z_]\\w*")
                && RankCommand.isInherited(name)
                && !STAYS_HERE.matcher(name).matches();
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
