import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the Java sources that exist once per element type. Arguments: the templates' folder and the output folder.
 *
 * <p>{@code tables.txt} holds named tables. In a template, {@code $column$} stands for a cell, and the lines between
 * {@code //#each TABLE...} and {@code //#end} repeat for each row. A template that begins with {@code //#files TABLE...}
 * gives one file a row. A file is named after its class, and is rewritten only if it changed.
 */
final class ExpandTemplates {
    private static final Pattern CELL = Pattern.compile("\\$(\\w+)\\$");
    private static final Pattern CLASS =
            Pattern.compile("(?m)^(?:public )?(?:final |abstract |sealed )(?:class|interface) (\\w+)");

    private final Map<String, List<Map<String, String>>> tables = new HashMap<>();
    private final Set<Path> written = new HashSet<>();

    public static void main(String[] args) throws IOException {
        Path templates = Path.of(args[0]);
        Path output = Path.of(args[1]);
        ExpandTemplates expander = new ExpandTemplates();
        expander.readTables(templates.resolve("tables.txt"));
        for (Path template : filesEndingIn(".template", templates)) {
            expander.expandFile(template, output.resolve(templates.relativize(template.getParent())));
        }
        for (Path source : filesEndingIn(".java", output)) {
            if (!expander.written.contains(source)) {
                Files.delete(source);
            }
        }
    }

    private static List<Path> filesEndingIn(String suffix, Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    private void readTables(Path file) throws IOException {
        for (String paragraph : Files.readString(file).split("\\R\\s*\\R")) {
            List<String> lines =
                    paragraph.lines().filter(line -> !line.startsWith("#")).toList();
            String[] columns = lines.get(1).split(";");
            List<Map<String, String>> rows = new ArrayList<>();
            for (String line : lines.subList(2, lines.size())) {
                String[] cells = line.split(";", -1);
                Map<String, String> row = new HashMap<>();
                for (int i = 0; i < columns.length; i++) {
                    row.put(columns[i].strip(), cells[i].strip());
                }
                rows.add(row);
            }
            tables.put(lines.getFirst().strip(), rows);
        }
    }

    private void expandFile(Path template, Path folder) throws IOException {
        List<String> lines = Files.readAllLines(template);
        boolean perRow = lines.getFirst().startsWith("//#files ");
        for (Map<String, String> row : perRow ? rows(lines.getFirst(), Map.of()) : List.of(Map.<String, String>of())) {
            StringBuilder source = new StringBuilder("// Generated from " + template.getFileName() + ". Edit that.\n");
            expand(lines.subList(perRow ? 1 : 0, lines.size()), row, source);
            String name =
                    CLASS.matcher(source).results().findFirst().orElseThrow().group(1);
            Path file = Files.createDirectories(folder).resolve(name + ".java");
            if (!Files.exists(file) || !Files.readString(file).contentEquals(source)) {
                Files.writeString(file, source);
            }
            written.add(file);
        }
    }

    private void expand(List<String> lines, Map<String, String> cells, StringBuilder source) {
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.strip().startsWith("//#each ")) {
                List<String> rest = lines.subList(i + 1, lines.size());
                List<String> body = rest.subList(0, rest.indexOf(line.substring(0, line.indexOf('/')) + "//#end"));
                rows(line, cells).forEach(row -> expand(body, row, source));
                i += body.size() + 1;
            } else {
                source.append(fill(line, cells)).append('\n');
            }
        }
    }

    /** The rows of the tables that a directive names, each with the cells of the enclosing rows. */
    private List<Map<String, String>> rows(String directive, Map<String, String> enclosing) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (String table : fill(directive, enclosing).strip().split(" +", 2)[1].split(" +")) {
            for (Map<String, String> row : named(tables, table)) {
                Map<String, String> cells = new HashMap<>(enclosing);
                cells.putAll(row);
                rows.add(cells);
            }
        }
        return rows;
    }

    private static String fill(String text, Map<String, String> cells) {
        return CELL.matcher(text)
                .replaceAll(cell -> Matcher.quoteReplacement(fill(named(cells, cell.group(1)), cells)));
    }

    private static <T> T named(Map<String, T> known, String name) {
        if (!known.containsKey(name)) {
            throw new IllegalArgumentException("A template uses '" + name + "', which is not among " + known.keySet());
        }
        return known.get(name);
    }
}
