package dev.verba.engine.params;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a file of {@code name = value} lines, or of lines with {@code --mca} and {@code -x} options, as Open MPI does. */
final class ParamFile {
    /** Followed by a variable's name, the key under which its {@code -x} is kept among the settings. */
    static final String EXPORT = "-x ";

    private static final int MAX_MEBIBYTES = 1;

    private ParamFile() {}

    /** {@return the file's values, or none if there is no such file} */
    static Map<String, Setting> read(Path file) {
        if (!Files.exists(file)) {
            return Map.of();
        }
        try {
            return parse(TextFile.read(file.toString(), MAX_MEBIBYTES), file.toString());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static ParamException unreadable(IOException cause) {
        return new ParamException("Cannot read the parameter file " + cause.getMessage() + ".");
    }

    /** Of two lines for one name the later holds, since set-up scripts append to these files. */
    static Map<String, Setting> parse(String text, String fileName) {
        List<String> lines;
        try {
            lines = TextFile.lines(text, fileName);
        } catch (IOException e) {
            throw unreadable(e);
        }
        Map<String, Setting> settings = new HashMap<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            String origin = fileName + ", line " + (index + 1);
            if (line.startsWith("-")) {
                readOptions(line, origin, settings);
            } else if (!line.isEmpty()) {
                int equals = line.indexOf('=');
                String name = line.substring(0, Math.max(equals, 0)).strip();
                if (!Param.isName(name.replace('-', '_').replace('.', '_'))) {
                    throw new ParamException(origin + ": expected \"name = value\" but found \"" + line + "\".");
                }
                settings.put(
                        name.toLowerCase(Locale.ROOT),
                        new Setting(unquoted(line.substring(equals + 1).strip()), origin));
            }
        }
        OpenMpiNames.rename(settings);
        return settings;
    }

    private static void readOptions(String line, String origin, Map<String, Setting> settings) {
        Deque<String> words = new ArrayDeque<>(TextFile.words(line));
        while (!words.isEmpty()) {
            String option = words.removeFirst();
            if (option.matches("--?(g|o|prte|pmix)?mca") && words.size() >= 2 && Param.isName(words.getFirst())) {
                settings.put(words.removeFirst().toLowerCase(Locale.ROOT), new Setting(words.removeFirst(), origin));
            } else if (option.matches("--?x") && !words.isEmpty()) {
                String variable = words.removeFirst();
                if (words.size() >= 2 && words.getFirst().equals("=")) {
                    variable += words.removeFirst() + words.removeFirst();
                }
                settings.put(EXPORT + variable.split("=", 2)[0], new Setting(variable, origin));
            } else {
                throw new ParamException(
                        origin + ": expected \"--mca NAME VALUE\" or \"-x NAME=VALUE\" but found \"" + line + "\".");
            }
        }
    }

    private static String unquoted(String value) {
        int last = value.length() - 1;
        boolean quoted = last > 0 && isQuote(value.charAt(0)) && value.indexOf(value.charAt(0), 1) == last;
        return quoted ? value.substring(1, last) : value;
    }

    private static boolean isQuote(char c) {
        return c == '"' || c == '\'';
    }
}
