package dev.verba.launcher.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a file of JVM options, in the form that {@code java} gives to its {@code @argfiles}. */
final class ArgumentFile {
    private static final int MAX_DEPTH = 16;

    /** Group 2 is what stands between the quotes, of which the end of the line may stand for the second. */
    private static final String QUOTED = "([\"'])((?:(?!\\1)[^\\\\\\n]|\\\\\\R\\h*|\\\\.)*+)\\1?";

    private static final Pattern QUOTE = Pattern.compile(QUOTED);
    private static final Pattern WORD_OR_COMMENT = Pattern.compile("#.*|(?:[^\\s\"'#]|" + QUOTED + ")++");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\R\\h*|(.))");

    private ArgumentFile() {}

    static List<String> words(String file) {
        List<String> words = new ArrayList<>();
        read(file, 0, words);
        return words;
    }

    private static void read(String file, int depth, List<String> words) {
        if (depth == MAX_DEPTH) {
            throw new ProgramException("The argument file " + file + " includes itself.");
        }
        Matcher next;
        try {
            next = WORD_OR_COMMENT.matcher(Files.readString(Path.of(file)));
        } catch (IOException e) {
            throw new ProgramException("Cannot read the argument file " + file + ".", e);
        }
        while (next.find()) {
            String word = next.group();
            if (word.startsWith("@")) {
                read(word.substring(1), depth + 1, words);
            } else if (!word.startsWith("#")) {
                words.add(QUOTE.matcher(word).replaceAll(quote -> Matcher.quoteReplacement(unescape(quote.group(2)))));
            }
        }
    }

    private static String unescape(String quoted) {
        return ESCAPE.matcher(quoted).replaceAll(escape -> switch (escape.group(1)) {
            case null -> "";
            case "n", "r", "t", "f" -> escape.group().translateEscapes();
            default -> "$1";
        });
    }
}
