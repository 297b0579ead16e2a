import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** A source file that is being written. It breaks long lines, since users read it in their IDEs. */
final class JavaFile {
    private static final int WIDTH = 120;
    private static final int INDENT = 4;

    private final String origin;
    private final Collection<String> imports;
    private final StringBuilder text = new StringBuilder();

    /** Of the imports, it keeps those that it comes to use. */
    JavaFile(String origin, Collection<String> imports) {
        this.origin = origin;
        this.imports = imports;
    }

    static boolean mentions(String code, String name) {
        return Pattern.compile("(?<![.\\w\"])" + name + "\\b").matcher(code).find();
    }

    /** {@return the items of a list, which commas inside brackets do not part} */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char next = list.charAt(i);
            depth +=
                    next == '(' || next == '<' ? 1 : next == ')' || (next == '>' && list.charAt(i - 1) != '-') ? -1 : 0;
            if (next == ',' && depth == 0) {
                items.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (!list.isBlank()) {
            items.add(list.substring(start).strip());
        }
        return items;
    }

    /** Begins a type, at depth 0, or a member. */
    void javadoc(int depth, String comment) {
        String margin = " ".repeat(depth * INDENT);
        String words = comment.replaceAll("\\s+", " ");
        text.append('\n');
        if (margin.length() + words.length() + "/**  */".length() <= WIDTH) {
            text.append(margin).append("/** ").append(words).append(" */\n");
            return;
        }
        StringBuilder line = new StringBuilder(margin + " *");
        text.append(margin).append("/**\n");
        for (String word : words.split(" ", -1)) {
            if (line.length() + 1 + word.length() > WIDTH) {
                text.append(line).append('\n');
                line = new StringBuilder(margin + " *");
            }
            line.append(' ').append(word);
        }
        text.append(line).append('\n').append(margin).append(" */\n");
    }

    void code(int depth, String lines) {
        lines.indent(depth * INDENT).lines().forEach(this::line);
    }

    /** A long line is broken inside its first brackets that hold several items. */
    private void line(String line) {
        int open = line.length() <= WIDTH ? -1 : line.indexOf('(');
        while (open >= 0 && items(line.substring(open + 1, closing(line, open))).size() < 2) {
            open = line.indexOf('(', open + 1);
        }
        if (open < 0) {
            text.append(line.stripTrailing()).append('\n');
            return;
        }
        int close = closing(line, open);
        String margin = " ".repeat(line.length() - line.stripLeading().length() + 2 * INDENT);
        text.append(line, 0, open + 1).append('\n');
        String rest = margin + line.substring(open + 1);
        if (rest.length() <= WIDTH) {
            line(rest);
        } else {
            String items = String.join(",\n" + margin, items(line.substring(open + 1, close)));
            (margin + items + line.substring(close)).lines().forEach(this::line);
        }
    }

    private static int closing(String line, int open) {
        int depth = 0;
        for (int i = open; i < line.length(); i++) {
            depth += line.charAt(i) == '(' ? 1 : line.charAt(i) == ')' ? -1 : 0;
            if (depth == 0) {
                return i;
            }
        }
        return line.length();
    }

    String finish() {
        StringBuilder file =
                new StringBuilder("// Generated from " + origin + ". Change that, not this.\npackage mpi;\n\n");
        String body = text.toString();
        imports.stream()
                .filter(name -> mentions(body, name.substring(name.lastIndexOf('.') + 1)))
                .forEach(name -> file.append("import ").append(name).append(";\n"));
        return file.append(body).append("}\n").toString();
    }
}
