package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.bootstrap.mpiexec.LauncherParams.Components;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.TextFile;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Scheduler;
import dev.verba.launcher.program.Executable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the command that runs another on one host: the scheduler's own inside its job, and otherwise ssh. */
final class RemoteShell {
    private static final List<String> SSH = List.of("ssh", "rsh");

    private final Params params;
    private final Map<String, String> environment;

    RemoteShell(Params params, Map<String, String> environment) {
        this.params = params;
        this.environment = environment;
    }

    /** {@return whether a command of PBS's is this one's first word} Those pass on neither input nor output. */
    static boolean hasNoStreams(List<String> words) {
        return Set.of("pbs_tmrsh", "pbsdsh").contains(name(words.getFirst()));
    }

    /** {@return the words that go before the command to be run there} */
    List<String> words(Host host) {
        Components allowed = params.get(LauncherParams.STARTERS);
        if (!allowed.excludes() && allowed.names().equals(List.of("fork"))) {
            return new ArrayList<>(List.of("env")); // MPICH's way to try out a hostfile on one host.
        }
        Scheduler scheduler = Scheduler.around(environment);
        boolean bySsh = allowed.allows(SSH);
        // To Open MPI, qrsh is one more kind of rsh.
        boolean byScheduler = scheduler != null
                && (allowed.allows(scheduler.names())
                        || (scheduler == Scheduler.GRID_ENGINE && allowed.allows(List.of("rsh"))));
        boolean asksForSsh = params.given().containsKey(LauncherParams.SHELL.name())
                || !params.get(LauncherParams.SHELL_ARGUMENTS).isBlank()
                || params.get(LauncherParams.WITHOUT_QRSH)
                || !host.user().isEmpty()
                || !host.port().isEmpty();
        List<String> own =
                scheduler != null && byScheduler && !(bySsh && asksForSsh) ? ofScheduler(scheduler, host) : null;
        if (own != null) {
            return own;
        } else if (!bySsh) {
            throw new UnreachableException("Starting ranks on " + host.name() + " cannot be done as the parameter plm"
                    + " says (\"" + params.setting(LauncherParams.STARTERS).text() + "\", from "
                    + params.setting(LauncherParams.STARTERS).origin() + "): "
                    + (scheduler == null
                            ? "this is no scheduler's job"
                            : byScheduler
                                    ? "no command of " + scheduler.title() + "'s for it is on the PATH"
                                    : "this job is " + scheduler.title() + "'s")
                    + ". Use --mca plm ssh.");
        }
        return ssh(host);
    }

    /** {@return null if it has no such command, or that is not installed} */
    private @Nullable List<String> ofScheduler(Scheduler scheduler, Host host) {
        String gridEngine = variable("SGE_ROOT") + "/bin/" + variable("ARC");
        List<String> words = params.given().containsKey(LauncherParams.SHELL.name()) ? agent() : null;
        if (words == null) {
            words = switch (scheduler) {
                case PBS -> installed(variable("PBS_EXEC") + "/bin:/opt/pbs/bin", "pbs_tmrsh", "pbsdsh");
                case LSF -> installed(variable("LSF_BINDIR"), "blaunch");
                case GRID_ENGINE -> installed(gridEngine + ":" + variable("SGE_BINARY_PATH"), "qrsh");
                default -> null;
            };
        }
        if (words != null) {
            requirePlain(host, name(words.getFirst()));
            words.addAll(TextFile.words(params.get(LauncherParams.SHELL_ARGUMENTS)));
            switch (name(words.getFirst())) {
                case "qrsh" -> words.add("-inherit");
                case "pbsdsh" -> words.add("-h"); // Torque's. PBS Professional has pbs_tmrsh.
                default -> {}
            }
            words.add(host.name());
        }
        return words;
    }

    /** Refuses a host with a user or a port, which only ssh takes. */
    static void requirePlain(Host host, String tool) {
        if (!host.user().isEmpty() || !host.port().isEmpty()) {
            throw new UnreachableException("The host " + host.name() + " has a user or a port, which " + tool
                    + " does not take. Leave it out, or use --mca plm ssh.");
        }
    }

    private @Nullable List<String> installed(String otherFolders, String... commands) {
        for (String command : commands) {
            Path file = Executable.find(command, (path() + ":" + otherFolders).replaceAll(":+$", ""));
            if (file != null) {
                return new ArrayList<>(List.of(file.toString()));
            }
        }
        return null;
    }

    /** ssh keeps the first value of an option, so the host's port comes before the user's arguments, and those before ours. */
    private List<String> ssh(Host host) {
        List<String> words = agent();
        boolean isSsh = name(words.getFirst()).equals("ssh");
        if (!host.port().isEmpty()) {
            words.addAll(isSsh ? 1 : words.size(), List.of("-p", host.port()));
        }
        words.addAll(TextFile.words(params.get(LauncherParams.SHELL_ARGUMENTS)));
        if (isSsh) {
            int seconds = params.get(LauncherParams.SILENCE);
            words.addAll(List.of(
                    "-T", "-oBatchMode=yes", "-oConnectTimeout=" + seconds, "-oServerAliveInterval=" + seconds));
        } else if (name(words.getFirst()).equals("qrsh") && !words.contains("-inherit")) {
            words.add("-inherit");
        }
        words.add(target(host));
        return words;
    }

    /** {@return the first of the alternatives, as in {@code ssh : rsh}, that is installed, or else the first} */
    private List<String> agent() {
        String[] alternatives = params.get(LauncherParams.SHELL).split("\\s:\\s|(?<=^[rs]sh):", -1);
        for (String alternative : alternatives) {
            List<String> words = TextFile.words(alternative);
            if (!words.isEmpty() && Executable.find(words.getFirst(), path()) != null) {
                return words;
            }
        }
        return TextFile.words(alternatives[0].isBlank() ? "ssh" : alternatives[0]);
    }

    static String target(Host host) {
        return host.user().isEmpty() ? host.name() : host.user() + "@" + host.name();
    }

    private static String name(String command) {
        return command.substring(command.lastIndexOf('/') + 1);
    }

    private String path() {
        return environment.getOrDefault("PATH", "/usr/bin:/bin");
    }

    private String variable(String name) {
        return environment.getOrDefault(name, "");
    }
}
