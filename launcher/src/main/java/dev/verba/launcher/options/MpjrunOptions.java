package dev.verba.launcher.options;

import dev.verba.engine.bootstrap.mpiexec.MpjArguments;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Hostfile;
import dev.verba.launcher.program.Api;
import dev.verba.launcher.program.JavaOptions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Turns the command line of MPJ Express's launcher, or FastMPJ's, into that of {@code mpiexec}. */
public final class MpjrunOptions {
    public static final String HELP = """
            Usage: mpjrun.sh [OPTION]... Main | -jar FILE | Main.java [ARGUMENT]...
            Runs a program that is written for MPJ Express, FastMPJ or mpiJava. These options count after the class too:
              -np N                The number of ranks. Default: one for each processor.
              -dev DEVICE          multicore (default) runs on this host. Any other runs on the hosts of ./machines.
              -machinesfile FILE   One host a line, in place of ./machines. Ranks go out in even blocks.
              -cp PATH             Class path, after the current folder.
              -wdir FOLDER         Where the ranks run.
              -psl BYTES           The longest Send that does not wait for its receive. Default: 131072.
            Before the class, mpiexec's options with two dashes work, such as --tool check. Other dashed words go to the JVM.
            fmpjrun also takes -class Main and -hostfile FILE, and adds no arguments before the program's own.
            """;

    private static final Set<String> WITH_VALUE =
            Set.of("-np", "-dev", "-cp", "-classpath", "-wdir", "-machinesfile", "-psl");

    /** They set up daemons and devices that Verba does not have. */
    private static final Set<String> IGNORED_WITH_VALUE =
            Set.of("-dport", "-sport", "-mpjport", "-headnodeip", "-mxboardnum");

    private static final Set<String> IGNORED = Set.of("-src", "-localloader");

    private final boolean fastMpj;
    private final Map<String, String> values = new HashMap<>();
    private final List<String> classPath = new ArrayList<>(List.of("."));
    private final List<String> passedOn = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private @Nullable String program;
    private boolean asksForHelp;

    public MpjrunOptions(boolean fastMpj, List<String> args) {
        this.fastMpj = fastMpj;
        Deque<String> words = new ArrayDeque<>(args);
        while (!words.isEmpty()) {
            String word = words.removeFirst();
            if (word.equals("-cp") || word.equals("-classpath")) {
                classPath.add(value(word, words));
            } else if (WITH_VALUE.contains(word)) {
                values.put(word, value(word, words));
            } else if (program != null) {
                arguments.add(word);
            } else {
                takeBeforeProgram(word, words);
            }
        }
    }

    private void takeBeforeProgram(String word, Deque<String> words) {
        if (word.equals("-jar") || word.equals("-class")) {
            program = value(word, words);
            passedOn.addAll(word.equals("-jar") ? List.of(word) : List.of());
        } else if (word.equals("-n")) {
            values.put("-np", value(word, words));
        } else if (word.equals("-hostfile")) {
            values.put("-machinesfile", value(word, words));
        } else if (IGNORED_WITH_VALUE.contains(word)) {
            value(word, words);
        } else if (word.equals("-h") || word.equals("-help") || word.equals("--help")) {
            asksForHelp = true;
        } else if (!word.startsWith("-")) {
            program = word;
        } else if (!IGNORED.contains(word)) {
            passedOn.add(word);
            for (int left = valuesAfter(word); left > 0; left--) {
                passedOn.add(value(word, words));
            }
        }
    }

    private static int valuesAfter(String word) {
        for (Option option : Option.values()) {
            if (option.allNames().contains(word)) {
                return option.arity();
            }
        }
        return JavaOptions.takesValue(word) ? 1 : 0;
    }

    private static String value(String option, Deque<String> words) {
        if (words.isEmpty()) {
            throw new UsageException(option + " needs a value.");
        }
        return words.removeFirst();
    }

    public boolean asksForHelp() {
        return asksForHelp;
    }

    /** {@return the arguments of {@code mpiexec}} It reads the machines file. */
    public List<String> forMpiexec() {
        if (program == null) {
            throw new UsageException("Name the program to run, as in -np 4 Main. --help lists the options.");
        }
        String cores = Integer.toString(Runtime.getRuntime().availableProcessors());
        int ranks = Section.number("-np", values.getOrDefault("-np", cores), 1, Integer.MAX_VALUE);
        List<String> words = new ArrayList<>(List.of("-n", Integer.toString(ranks), "--api", Api.MPIJAVA));
        String machines = machinesFile();
        if (machines != null) {
            words.addAll(List.of("--host", evenBlocks(Hostfile.read(machines, 1), ranks)));
            words.addAll(List.of("--default-hostfile", machines)); // For its ports, bindings and limits.
        }
        if (values.containsKey("-wdir")) {
            words.addAll(List.of("--wdir", values.get("-wdir")));
            classPath.add(Path.of("").toAbsolutePath().toString());
        }
        if (values.containsKey("-psl")) {
            words.addAll(List.of("--mca", "pml_mpijava_send_limit", values.get("-psl")));
        }
        if (!fastMpj) {
            words.add("-D" + MpjArguments.DEVICE + "=" + values.getOrDefault("-dev", "multicore"));
        }
        words.addAll(passedOn);
        words.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), "--", program));
        words.addAll(arguments);
        return words;
    }

    private @Nullable String machinesFile() {
        String device = values.get("-dev");
        if ("multicore".equals(device) || "smpdev".equals(device)) {
            return null;
        }
        return values.getOrDefault(
                "-machinesfile", device != null && Files.exists(Path.of("machines")) ? "machines" : null);
    }

    /** {@return a list of hosts whose slots are their shares of the ranks} */
    private static String evenBlocks(List<Host> lines, int ranks) {
        List<String> hosts =
                Host.merge(lines).stream().map(MpjrunOptions::login).toList();
        StringJoiner list = new StringJoiner(",");
        for (int i = 0; i < Math.min(hosts.size(), ranks); i++) {
            list.add(hosts.get(i) + ":" + (ranks / hosts.size() + (i < ranks % hosts.size() ? 1 : 0)));
        }
        return list.toString();
    }

    private static String login(Host host) {
        String name = host.name().contains(":") ? "[" + host.name() + "]" : host.name();
        return host.user().isEmpty() ? name : host.user() + "@" + name;
    }
}
