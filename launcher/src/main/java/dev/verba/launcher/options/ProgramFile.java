package dev.verba.launcher.options;

import dev.verba.engine.params.TextFile;
import dev.verba.launcher.options.Section.Use;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Reads a file with one program and its options a line: Open MPI's {@code --app} and MPICH's {@code -configfile}. */
final class ProgramFile {
    private static final int MAX_MEBIBYTES = 16;

    private final Map<String, Option> byName = Option.byName();
    private final List<Section> sections = new ArrayList<>();

    /** The options of the command line, and of lines that have no program. They hold where a line has none of its own. */
    private final List<Use> shared;

    private final List<String> sharedJavaWords;

    private ProgramFile(List<Use> uses, List<String> javaWords) {
        shared = new ArrayList<>(uses);
        shared.removeIf(use -> use.option() == Option.PROGRAM_FILE);
        sharedJavaWords = new ArrayList<>(javaWords);
    }

    /** {@return the job's programs} If the command line has any, the file may hold only options for them, as MPICH's does. */
    static List<Section> read(String file, List<Section> commandLine) {
        Section first = commandLine.getFirst();
        if (commandLine.size() == 1 && first.programWords.isEmpty()) {
            List<Section> sections = new ProgramFile(first.uses, first.javaWords).read(file).sections;
            if (sections.isEmpty()) {
                throw new UsageException("The file " + file + " names no program.");
            }
            return sections;
        }
        ProgramFile options = new ProgramFile(List.of(), List.of()).read(file);
        if (!options.sections.isEmpty() || !options.sharedJavaWords.isEmpty()) {
            throw new UsageException("Both " + file + " and the command line name programs, or options for their JVMs."
                    + " Keep one of the two.");
        }
        options.shared.removeIf(use -> isReplaced(use.option(), first.uses));
        first.uses.addAll(0, options.shared);
        return commandLine;
    }

    private ProgramFile read(String file) {
        List<String> lines;
        try {
            lines = TextFile.lines(TextFile.read(file, MAX_MEBIBYTES), file);
        } catch (IOException e) {
            throw new UsageException("Cannot read the file of programs " + e.getMessage() + ".");
        }
        Deque<String> words = new ArrayDeque<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            boolean goesOn = line.endsWith("\\");
            TextFile.words(goesOn ? line.substring(0, line.length() - 1) : line).stream()
                    .takeWhile(word -> !word.equals("//"))
                    .forEach(words::add);
            try {
                while (!words.isEmpty() && (!goesOn || index == lines.size() - 1)) {
                    take(words);
                    words.pollFirst();
                }
            } catch (UsageException e) {
                throw new UsageException(file + ", line " + (index + 1) + ": " + e.getMessage());
            }
        }
        return this;
    }

    private void take(Deque<String> words) {
        sharedJavaWords.reversed().forEach(words::addFirst);
        Section section = new Section(words, byName);
        if (Section.has(section.uses, Option.PROGRAM_FILE)) {
            throw new UsageException("a file of programs cannot name another.");
        } else if (!section.programWords.isEmpty()) {
            List<Use> inherited = new ArrayList<>(shared);
            inherited.removeIf(use -> isReplaced(use.option(), section.uses));
            section.uses.addAll(0, inherited);
            sections.add(section);
        } else if (!sections.isEmpty() && !section.uses.isEmpty()) {
            throw new UsageException("the options have no program. Options for all go before the first program.");
        } else {
            shared.addAll(section.uses);
            sharedJavaWords.clear();
            sharedJavaWords.addAll(section.javaWords);
        }
    }

    private static boolean isReplaced(Option option, List<Use> own) {
        return switch (option) {
            case RANKS, FOLDER, PATH, BIND_TO, CPU_SET, HOSTFILE, MACHINEFILE, MPICH_HOSTFILE ->
                Section.has(own, option);
            case HOSTS, MPICH_HOSTS -> Section.has(own, Option.HOSTS, Option.MPICH_HOSTS);
            default -> false;
        };
    }
}
