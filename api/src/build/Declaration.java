import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A line of a file of statements that begins at the margin, with its clauses, which are indented by four. */
record Declaration(Clause head, List<Clause> clauses) {
    private static final int CLAUSE_INDENT = 4;

    /** A word and its text, which goes on in lines that are indented further. */
    record Clause(String word, String text, String place) {
        IllegalArgumentException refusal(String why) {
            return new IllegalArgumentException(place + ": " + why);
        }
    }

    static List<Declaration> read(Path file) throws IOException {
        List<Declaration> declarations = new ArrayList<>();
        List<String> lines = Files.readAllLines(file);
        for (int next = 0; next < lines.size(); ) {
            String line = lines.get(next++);
            if (line.isBlank() || line.strip().startsWith("#")) {
                continue;
            }
            String place = file + ":" + next;
            String[] parts = line.strip().split(" +", 2);
            StringBuilder text = new StringBuilder(parts.length > 1 ? parts[1] : "");
            int textColumn = line.length() - text.length();
            while (next < lines.size() && indent(lines.get(next)) > CLAUSE_INDENT) {
                String more = lines.get(next++);
                text.append('\n').append(more.substring(Math.min(textColumn, indent(more))));
            }
            Clause clause = new Clause(parts[0], text.toString(), place);
            if (indent(line) == 0) {
                declarations.add(new Declaration(clause, new ArrayList<>()));
            } else {
                declarations.getLast().clauses.add(clause);
            }
        }
        return declarations;
    }

    private static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }
}
