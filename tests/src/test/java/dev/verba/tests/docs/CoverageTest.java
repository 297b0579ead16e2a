package dev.verba.tests.docs;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.api.hook.MpiCall;
import dev.verba.tests.architecture.Library;
import dev.verba.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/coverage.md true. */
class CoverageTest {
    private static final List<String> STATES = List.of("Present", "Covered", "No meaning", "Missing");
    private static final Pattern OPERATION = Pattern.compile("`(\\w+)`");
    private static final Pattern METHOD = Pattern.compile("`([A-Z]\\w+)\\.(\\w+)`");

    private record Row(String chapter, String state, List<String> operations, String reason) {}

    private final List<String> lines = Files.readAllLines(Checkout.path("docs/coverage.md"));
    private final List<Row> rows = new ArrayList<>();

    CoverageTest() throws IOException {
        String chapter = "";
        for (String line : lines) {
            String[] cells = line.split("\\|", -1);
            if (line.startsWith("## ")) {
                chapter = line.substring("## ".length());
            } else if (!chapter.isEmpty() && line.contains("`")) {
                List<String> names = OPERATION
                        .matcher(cells[2])
                        .results()
                        .map(name -> "MPI_" + name.group(1))
                        .toList();
                rows.add(new Row(chapter, cells[1].strip(), names, cells[3].strip()));
            }
        }
    }

    @Test
    void thePresentOperationsAreExactlyTheMarkedOnes() {
        List<String> marked = Library.CLASSES.stream()
                .flatMap(type -> type.getMethods().stream())
                .flatMap(method -> method.tryGetAnnotationOfType(MpiCall.class).stream())
                .map(MpiCall::value)
                .distinct()
                .toList();
        List<String> listed = operations(rows.stream(), "Present").toList();
        assertTrue(listed.contains("MPI_Send"));
        assertEquals(
                List.of(),
                marked.stream().filter(name -> !listed.contains(name)).toList(),
                "not listed");
        assertEquals(
                List.of(),
                listed.stream().filter(name -> !marked.contains(name)).toList(),
                "not in the API");
    }

    @Test
    void eachOperationHasOneStateAndEachAbsenceAReason() {
        Set<String> seen = new HashSet<>();
        for (Row row : rows) {
            assertTrue(STATES.contains(row.state()), row::toString);
            assertFalse(!row.state().equals("Present") && row.reason().isEmpty(), row::toString);
            row.operations().forEach(name -> assertTrue(seen.add(name), name + " is listed twice"));
        }
    }

    @Test
    void theMethodsThatItNamesExist() throws ClassNotFoundException {
        for (Row row : rows) {
            List<MatchResult> named = METHOD.matcher(row.reason()).results().toList();
            assertFalse(row.state().equals("Covered") && named.isEmpty(), row::toString);
            for (MatchResult name : named) {
                assertTrue(
                        Stream.of(Class.forName("mpi." + name.group(1)).getMethods())
                                .anyMatch(method -> method.getName().equals(name.group(2))),
                        name.group());
            }
        }
    }

    @Test
    void theSummaryCountsEachChapter() {
        for (String chapter : rows.stream().map(Row::chapter).distinct().toList()) {
            String summary = STATES.stream()
                    .map(state ->
                            operations(rows.stream().filter(row -> row.chapter().equals(chapter)), state))
                    .map(names -> Long.toString(names.count()))
                    .collect(joining(" | ", "| " + chapter + " | ", " |"));
            assertTrue(lines.contains(summary), "the summary needs the line " + summary);
        }
    }

    private static Stream<String> operations(Stream<Row> rows, String state) {
        return rows.filter(row -> row.state().equals(state)).flatMap(row -> row.operations().stream());
    }
}
