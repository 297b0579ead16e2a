package dev.verba.launcher.options;

import dev.verba.engine.params.Params;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.output.OutputStyle;
import dev.verba.launcher.program.Executable;
import dev.verba.launcher.site.RankCommand;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command line of {@code mpiexec}, with the parameters and variables that stand for options. Every method throws a {@link UsageException} if what it reads is wrong. */
public final class MpiexecOptions {
    private static final int MAX_RANKS = 1 << 20;

    /** On whichever program they stand, these hold for every one that has none of its own. */
    private static final Set<Option> OF_THE_JOB = EnumSet.of(
            Option.DEFAULT_HOSTFILE,
            Option.DEFAULT_SLOTS,
            Option.NOT_HERE,
            Option.OVERSUBSCRIBE,
            Option.NO_OVERSUBSCRIBE,
            Option.RANKFILE,
            Option.HWTHREAD_CPUS,
            Option.PHYSICAL_CPUS,
            Option.CPU_SET,
            Option.BIND_TO,
            Option.BIND_TO_CORE,
            Option.BIND_TO_SOCKET,
            Option.BIND_TO_NONE,
            Option.REPORT_BINDINGS,
            Option.DISPLAY);

    private final Map<String, String> environment;
    private final List<Section> sections = new ArrayList<>();

    /** The options that were typed, and in front of them those that parameters and variables stand for. */
    private final List<Use> all = new ArrayList<>();

    private final Map<String, String> hostfiles = new HashMap<>();
    private final Params params;

    public MpiexecOptions(String... args) {
        this(System.getenv(), args);
    }

    public MpiexecOptions(Map<String, String> environment, String... args) {
        this.environment = environment;
        Map<String, Option> byName = Option.byName();
        Deque<String> words = new ArrayDeque<>(List.of(args));
        do {
            sections.add(new Section(words, byName));
            all.addAll(sections.getLast().uses);
        } while (words.pollFirst() != null);
        if (information() != null) {
            params = Params.of(Map.of());
            return;
        }
        readProgramFile();
        Map<String, String> given = new HashMap<>(environment);
        given.keySet().removeIf(variable -> !RankCommand.isInherited(variable));
        given.putAll(Variables.of(all, sections.getFirst().uses, environment));
        params = Params.load(given, sections.getFirst().javaOptions.properties());
        all.addAll(0, new Defaults(all, params, environment).uses());
    }

    private void readProgramFile() {
        Use typed = Section.only(all, Option.PROGRAM_FILE);
        String file = typed != null ? typed.value() : environment.getOrDefault("HYDRA_CONFIG_FILE", "");
        if (typed == null && file.isEmpty()) {
            return;
        }
        List<Section> programs = ProgramFile.read(file, List.copyOf(sections));
        sections.clear();
        sections.addAll(programs);
        // The lines share the uses of the command line, and each is to count once.
        Set<Use> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        all.clear();
        sections.forEach(section -> section.uses.stream().filter(seen::add).forEach(all::add));
    }

    /** {@return the help or the version if the user asks for it, or else null} */
    public @Nullable String information() {
        if (Section.only(all, Option.HELP) != null) {
            return Help.text();
        }
        return Section.only(all, Option.VERSION) == null
                ? null
                : "Verba MPI " + MpiexecOptions.class.getPackage().getImplementationVersion() + "\n";
    }

    /** {@return the programs, in the order of their ranks} */
    public List<App> apps() {
        List<Use> ofTheJob = new ArrayList<>();
        for (Section section : sections.reversed()) {
            section.uses.stream()
                    .filter(use -> OF_THE_JOB.contains(use.option()))
                    .forEach(ofTheJob::add);
        }
        List<App> apps = new ArrayList<>();
        for (Section section : sections) {
            if (section.programWords.isEmpty()) {
                throw new UsageException(
                        "Name the program to run" + (sections.size() > 1 ? " on each side of a lone \":\"." : "."));
            }
            Section.only(section.uses, Option.BIND_TO);
            Section.only(section.uses, Option.CPU_SET);
            Use ranks = Section.only(section.uses, Option.RANKS);
            Use folder = Section.only(section.uses, Option.FOLDER);
            apps.add(new App(
                    words(section),
                    section.javaOptions,
                    ranks == null ? 0 : ranks.number(1, MAX_RANKS),
                    Path.of(folder == null ? "" : folder.value()),
                    Defaults.withWholePaths(Variables.of(all, section.uses, environment), params),
                    placing(section, ofTheJob)));
        }
        Section.only(all, Option.RANKFILE);
        return apps;
    }

    /** A program that says nothing of its hosts, or of its number for each host, has what the first says. */
    private Placing placing(Section section, List<Use> ofTheJob) {
        List<Use> typed = new ArrayList<>(ofTheJob);
        if (!section.equals(sections.getFirst())) {
            boolean hasFile = Section.has(section.uses, Option.HOSTFILE, Option.MACHINEFILE, Option.MPICH_HOSTFILE);
            boolean hasList = Section.has(section.uses, Option.HOSTS, Option.MPICH_HOSTS);
            boolean mapsItself = new MappingOptions(section.uses).countsPerUnit();
            for (Use use : sections.getFirst().uses) {
                boolean replaced = switch (use.option()) {
                    case HOSTFILE, MACHINEFILE, MPICH_HOSTFILE -> hasFile;
                    case HOSTS, MPICH_HOSTS -> hasFile || hasList;
                    default -> mapsItself;
                };
                if (!replaced) {
                    typed.add(use);
                }
            }
        }
        typed.addAll(section.uses);
        typed.addAll(0, new Defaults(typed, params, environment).uses());
        return new Placing(typed, hostfiles);
    }

    /** {@code --path} is searched for the program before anything else. */
    private List<String> words(Section section) {
        Use own = Section.only(section.uses, Option.PATH);
        Use path = own != null ? own : Section.only(sections.getFirst().uses, Option.PATH);
        List<String> words = new ArrayList<>(section.programWords);
        Path found =
                path == null || words.getFirst().contains("/") ? null : Executable.find(words.getFirst(), path.value());
        if (found != null) {
            words.set(0, found.toAbsolutePath().toString());
        }
        return words;
    }

    /** {@return the user's value for UNIVERSE_SIZE, or 0 for the number of slots} */
    public int universeSize() {
        Use given = Section.only(all, Option.UNIVERSE);
        if (given == null) {
            return 0;
        }
        return switch (given.parts().getFirst()) {
            case "system" -> 0;
            case "infinite" -> Integer.MAX_VALUE;
            default -> given.number(1, Integer.MAX_VALUE);
        };
    }

    /** {@return 0 for no limit} */
    public int timeoutSeconds() {
        Use given = Section.only(all, Option.TIMEOUT);
        return given == null ? 0 : given.number(0, Integer.MAX_VALUE);
    }

    /** {@return whether to say which ranks each host gets} */
    public boolean displaysMap() {
        return Section.has(all, Option.DISPLAY_MAP, Option.DO_NOT_LAUNCH)
                || all.stream().anyMatch(use -> switch (use.option()) {
                    case DISPLAY -> use.parts().stream().anyMatch(part -> part.startsWith("map"));
                    case MAP_BY -> use.parts().contains("display");
                    default -> false;
                });
    }

    public boolean launches() {
        return !Section.has(all, Option.DO_NOT_LAUNCH);
    }

    /** {@return where to write the launcher's process number: a file, - or + for its output or errors, or null} */
    public @Nullable String pidFile() {
        Use given = Section.only(all, Option.REPORT_PID);
        return given == null ? null : given.value();
    }

    public OutputStyle output() {
        return OutputOptions.style(all);
    }

    /** {@return the rank that reads standard input, or -1} */
    public int inputRank(int size) {
        Use given = Section.only(all, Option.INPUT);
        if (given == null) {
            return 0;
        }
        return given.value().equals("none") ? -1 : given.number(0, size - 1);
    }

    /** {@return the rank that waits for a debugger, or -1} */
    public int debugRank(int size) {
        Use given = Section.only(all, Option.DEBUG_RANK);
        return given == null ? -1 : given.number(0, size - 1);
    }
}
