package dev.verba.engine.params;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a file of settings as people really save it. An exception's message is the file's name and then the cause. */
public final class TextFile {
    private TextFile() {}

    public static String read(String file, int maxMebibytes) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            byte[] bytes = in.readNBytes((maxMebibytes << 20) + 1);
            if (bytes.length > maxMebibytes << 20) {
                throw new IOException(file + ": it is larger than the limit of " + maxMebibytes + " MiB");
            }
            return new String(bytes, UTF_8);
        }
    }

    /** {@return the file's text with plain spaces, and with a line feed for each line end} */
    public static String plain(String text, String file) throws IOException {
        if (text.indexOf('\0') >= 0) {
            throw new IOException(file + ": it is not UTF-8 text. Save it as UTF-8");
        }
        // Editors add byte-order marks, and text pasted from web pages brings no-break spaces.
        return text.replace('\uFEFF', ' ')
                .replace('\u00A0', ' ')
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    /** {@return the words of a line, which are parted by spaces outside quotes, without those quotes} */
    public static List<String> words(String line) {
        List<String> words = new ArrayList<>();
        Matcher word = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)++").matcher(line);
        while (word.find()) {
            words.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        return words;
    }

    /** {@return the line up to a {@code #} that begins a word outside quotes} */
    private static String withoutComment(String line) {
        char openQuote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (openQuote != 0) {
                openQuote = c == openQuote ? 0 : openQuote;
            } else if ((c == '"' || c == '\'') && line.indexOf(c, i + 1) > 0) {
                openQuote = c;
            } else if (c == '#' && (i == 0 || Character.isWhitespace(line.charAt(i - 1)))) {
                return line.substring(0, i);
            }
        }
        return line;
    }

    /**
     * {@return the lines of a file's text, stripped and without comments} C's two kinds count only at the start of a
     * line, since further on their marks may be part of a path.
     */
    public static List<String> lines(String text, String file) throws IOException {
        List<String> lines = new ArrayList<>();
        int opened = 0;
        for (String line : plain(text, file).split("\n", -1)) {
            int at = 0;
            while (at < line.length()) {
                if (opened > 0) {
                    int end = line.indexOf("*/", at);
                    opened = end < 0 ? opened : 0;
                    at = end < 0 ? line.length() : end + 2;
                } else if (line.startsWith("/*", at)) {
                    opened = lines.size() + 1;
                    at += 2;
                } else if (Character.isWhitespace(line.charAt(at))) {
                    at++;
                } else {
                    break;
                }
            }
            lines.add(
                    line.startsWith("//", at)
                            ? ""
                            : withoutComment(line.substring(at)).strip());
        }
        if (opened > 0) {
            throw new IOException(file + ": line " + opened + " opens a comment with /* that is never closed");
        }
        return lines;
    }
}
