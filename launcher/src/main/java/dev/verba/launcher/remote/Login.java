package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.params.Params;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.SlurmAllocation;
import dev.verba.launcher.program.Executable;
import dev.verba.launcher.site.OwnGroup;
import dev.verba.launcher.site.RankCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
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

    /** What srun would take as orders for the agent's step, or replace with that step's, though ranks expect the job's. */
    private static final Pattern OF_THE_JOB = Pattern.compile("SLURM_(NTASKS.*|NPROCS|NNODES|TASKS_PER_NODE"
            + "|CPUS_PER_TASK|TRES_PER_TASK|DISTRIBUTION|CPU_BIND.*|HINT|EXACT|EXCLUSIVE|HOSTFILE|LABELIO|UNBUFFEREDIO"
            + "|STD(IN|OUT|ERR)MODE)|SRUN_CPUS_PER_TASK");

    private final Params params;
    private final Map<String, String> environment;
    private final boolean srun;

    public Login(Params params, Map<String, String> environment) {
        this.params = params;
        this.environment = environment;
        this.srun = SlurmAllocation.surrounds(environment) && params.get(LauncherParams.MAY_USE_SRUN);
    }

    int silenceSeconds() {
        return params.get(LauncherParams.SILENCE);
    }

    /** {@return the name of the command, for messages} */
    String tool() {
        return srun ? "srun" : shell().getFirst();
    }

    ProcessBuilder command(Host host) {
        List<String> words = srun ? srun(host) : ssh(host);
        if (!isInstalled(words.getFirst())) {
            throw new UnreachableException("Starting ranks on " + host.name() + " needs the command " + words.getFirst()
                    + ", which is not on the PATH. Install it, or "
                    + (srun ? "use ssh with --mca plm ssh." : "name another with --mca plm_rsh_agent."));
        }
        words.add("/bin/sh");
        ProcessBuilder builder = new ProcessBuilder(OwnGroup.command(words));
        builder.environment()
                .keySet()
                .removeIf(name -> srun && OF_THE_JOB.matcher(name).matches());
        return builder;
    }

    /** {@return one compound command, so that the shell has read it all before the agent reads on} */
    String script() {
        StringBuilder script = new StringBuilder("{\n");
        environment.forEach((name, value) -> {
            if (travels(name)) {
                script.append("export " + name + "=" + quoted(value) + (name.equals("PATH") ? ":\"$PATH\"\n" : "\n"));
            }
        });
        return script
                + """
                verba_java=%s verba_home=%s
                [ ! -x "$verba_java/bin/java" ] || export JAVA_HOME="$verba_java"
                [ ! -x "$verba_home/bin/mpiexec" ] || exec "$verba_home/bin/mpiexec" %s
                echo "Verba is not in $verba_home there. Every host needs it at the same path." >&2
                exit 127
                }
                """.formatted(
                                quoted(System.getProperty("java.home")),
                                quoted(environment.getOrDefault("VERBA_HOME", "")),
                                Agent.ARGUMENT);
    }

    /** {@return what to do about a login that failed with these words, or nothing} */
    String remedy(Host host, String said) {
        if (srun) {
            return "";
        } else if (said.contains("Permission denied") || said.contains("Host key verification failed")) {
            return "mpiexec cannot answer prompts: \"ssh " + target(host)
                    + " true\" must work without one. Connect once"
                    + " to accept the host's key, and use ssh-copy-id or ssh-agent in place of a password.";
        }
        return said.contains("Could not resolve") ? "Check the name in --host or the hostfile." : "";
    }

    /** srun carries the environment itself, and knows which variables differ from node to node. */
    private boolean travels(String name) {
        return srun
                ? OF_THE_JOB.matcher(name).matches()
                : name.matches("[A-Za-z_]\\w*")
                        && RankCommand.isInherited(name)
                        && !STAYS_HERE.matcher(name).matches();
    }

    /** The step has all that the job has on the node, shares it with other steps, and gets no PMI server of Slurm's. */
    private static List<String> srun(Host host) {
        return new ArrayList<>(List.of(
                "srun",
                "--nodes=1",
                "--ntasks=1",
                "--ntasks-per-node=1",
                "--nodelist=" + host.name(),
                "--overlap",
                "--whole",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=ALL",
                "--chdir=/",
                "--job-name=verba-agent"));
    }

    /** ssh keeps the first value of an option, so the user's come before ours. */
    private List<String> ssh(Host host) {
        List<String> words = shell();
        words.addAll(words(params.get(LauncherParams.SHELL_ARGUMENTS)));
        if (words.getFirst().equals("ssh") || words.getFirst().endsWith("/ssh")) {
            words.addAll(List.of(
                    "-T",
                    "-oBatchMode=yes",
                    "-oConnectTimeout=" + silenceSeconds(),
                    "-oServerAliveInterval=" + silenceSeconds()));
        }
        words.add(target(host));
        return words;
    }

    /** {@return the first of the alternatives, as in {@code ssh : rsh}, that is installed, or else the first} */
    private List<String> shell() {
        String[] alternatives = params.get(LauncherParams.SHELL).split("\\s:\\s", -1);
        for (String alternative : alternatives) {
            List<String> words = words(alternative);
            if (!words.isEmpty() && isInstalled(words.getFirst())) {
                return words;
            }
        }
        return alternatives[0].isBlank() ? words("ssh") : words(alternatives[0]);
    }

    private boolean isInstalled(String command) {
        return Executable.find(command, environment.getOrDefault("PATH", "/usr/bin:/bin")) != null;
    }

    private static String target(Host host) {
        return host.user().isEmpty() ? host.name() : host.user() + "@" + host.name();
    }

    /** Splits at spaces outside quotes. */
    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        Matcher word = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)++").matcher(text);
        while (word.find()) {
            words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        return words;
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
