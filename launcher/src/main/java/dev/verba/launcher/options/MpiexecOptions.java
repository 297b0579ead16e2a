package dev.verba.launcher.options;

import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.HostList;
import dev.verba.launcher.hosts.Hostfile;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.output.RankOutputFiles;
import dev.verba.launcher.site.Binding;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command line of {@code mpiexec}. Every method throws a {@link UsageException} if what it reads is wrong. */
public final class MpiexecOptions {
    private static final int MAX_RANKS = 1 << 20;

    private final List<Section> sections = new ArrayList<>();
    private final List<Use> all = new ArrayList<>();

    public MpiexecOptions(String... args) {
        Map<String, Option> byName = new HashMap<>();
        for (Option option : Option.values()) {
            for (String name : option.allNames()) {
                byName.put(name, option);
            }
        }
        Deque<String> words = new ArrayDeque<>(List.of(args));
        do {
            sections.add(new Section(words, byName));
            all.addAll(sections.getLast().uses);
        } while (words.pollFirst() != null);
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

    /** {@return the programs, in the order of their ranks} It reads their hostfiles. */
    public List<App> apps() {
        List<App> apps = new ArrayList<>();
        for (Section section : sections) {
            if (section.programWords.isEmpty()) {
                throw new UsageException(
                        "Name the program to run" + (sections.size() > 1 ? " on each side of a lone \":\"." : "."));
            }
            Use ranks = Section.only(section.uses, Option.RANKS);
            Use folder = Section.only(section.uses, Option.FOLDER);
            // A program that names no hosts has those of the first.
            List<Host> hostfile = hostfile(section);
            List<Host> hostList = hostList(section);
            if (!apps.isEmpty() && hostfile.isEmpty()) {
                hostfile = apps.getFirst().hostfile();
                hostList = hostList.isEmpty() ? apps.getFirst().hostList() : hostList;
            }
            boolean mapsItself = new PlacementOptions(section.uses).mapping().ranksPerUnit() > 0;
            List<Use> layout = new ArrayList<>(mapsItself || apps.isEmpty() ? List.of() : sections.getFirst().uses);
            layout.addAll(section.uses);
            apps.add(new App(
                    section.programWords,
                    section.javaOptions,
                    ranks == null ? 0 : ranks.number(1, MAX_RANKS),
                    Path.of(folder == null ? "" : folder.value()),
                    Variables.of(all, section.uses),
                    hostfile,
                    hostList,
                    new PlacementOptions(layout).mapping()));
        }
        return apps;
    }

    private static List<Host> hostfile(Section section) {
        Use file = Section.only(section.uses, Option.HOSTFILE, Option.MPICH_HOSTFILE);
        return file == null
                ? List.of()
                : Hostfile.read(file.value(), file.option() == Option.HOSTFILE ? Host.CORES : 1);
    }

    private static List<Host> hostList(Section section) {
        List<Host> hosts = new ArrayList<>();
        for (Use use : section.uses) {
            if (use.option() == Option.HOSTS || use.option() == Option.MPICH_HOSTS) {
                hosts.addAll(HostList.parse(use.value()));
            }
        }
        return hosts;
    }

    /** {@return the one binding of the whole job} */
    public Binding binding() {
        Section.only(all, Option.BIND_TO);
        Binding binding = Binding.NONE;
        for (Section section : sections) {
            binding = binding.equals(Binding.NONE) ? new PlacementOptions(section.uses).binding() : binding;
        }
        return binding;
    }

    /** {@return 0 for no limit} Open MPI and MPICH also take it from a variable. */
    public int timeoutSeconds() {
        Use given = Section.only(all, Option.TIMEOUT);
        String inherited = System.getenv().getOrDefault("MPIEXEC_TIMEOUT", "");
        if (given != null) {
            return given.number(0, Integer.MAX_VALUE);
        }
        return inherited.isEmpty() ? 0 : Section.number("MPIEXEC_TIMEOUT", inherited, 0, Integer.MAX_VALUE);
    }

    public boolean tagOutput() {
        return Section.only(all, Option.TAG_OUTPUT) != null;
    }

    public @Nullable RankOutputFiles outputFiles() {
        Use given = Section.only(all, Option.OUTPUT_FILES);
        if (given == null) {
            return null;
        }
        String folder = given.value().replaceFirst("(?i):(nocopy|nojobid)([:,](nocopy|nojobid))?$", "");
        String modifiers = given.value().substring(folder.length()).toLowerCase(Locale.ROOT);
        return new RankOutputFiles(Path.of(folder), !modifiers.contains("nocopy"), !modifiers.contains("nojobid"));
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
