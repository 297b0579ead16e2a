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
import java.util.function.Predicate;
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

    private final Params params;
    private final Map<String, String> environment;
    private final boolean srun;

    public Login(Params params, Map<String, String> environment) {
        this.params = params;
        this.environment = environment;
        this.srun = SlurmAllocation.surrounds(environment) && params.get(LauncherParams.MAY_USE_SRUN);
    }

    /** {@return whether a {@link SlurmStep} takes the place of logins} */
    boolean usesSrun() {
        return srun;
    }

    int silenceSeconds() {
        return params.get(LauncherParams.SILENCE);
    }

    /** {@return the name of the command, for messages} */
    String tool() {
        return shell().getFirst();
    }

    ProcessBuilder command(Host host) {
        List<String> words = ssh(host);
        if (!isInstalled(words.getFirst())) {
            throw new UnreachableException("Starting ranks on " + host.name() + " needs the command " + words.getFirst()
                    + ", which is not on the PATH. Install it, or name another with --mca plm_rsh_agent.");
        }
        words.add("/bin/sh");
        return new ProcessBuilder(OwnGroup.command(words));
    }

    /** {@return one compound command, so that the shell has read it all before the agent reads on} */
    String script() {
        return script(environment, Login::travels);
    }

    static String script(Map<String, String> environment, Predicate<String> travels) {
        StringBuilder script = new StringBuilder("{\n");
        environment.forEach((name, value) -> {
            if (travels.test(name)) {
                script.append("export " + name + "=" + quoted(value) + (name.equals("PATH") ? ":\"$PATH\"\n" : "\n"));
            }
        });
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
    String remedy(Host host, String said) {
        if (said.contains("Permission denied") || said.contains("Host key verification failed")) {
            return "mpiexec cannot answer prompts: \"ssh " + target(host)
                    + " true\" must work without one. Connect once"
                    + " to accept the host's key, and use ssh-copy-id or ssh-agent in place of a password.";
        }
        return said.contains("Could not resolve") ? "Check the name in --host or the hostfile." : "";
    }

    private static boolean travels(String name) {
        return name.matches("[A-Za-z_]\\w*")
                && RankCommand.isInherited(name)
                && !STAYS_HERE.matcher(name).matches();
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
    static List<String> words(String text) {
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
