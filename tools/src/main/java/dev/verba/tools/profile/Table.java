package dev.verba.tools.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table that the text and the page both show.
 *
 * @param names how many leading columns hold names, and not numbers
 */
record Table(int names, List<String> heads, List<Row> rows) {
    private static final List<String> TIME_HEADS = List.of("of run", "mean/rank", "least (rank)", "most (rank)");

    /** Its cells are as many as the heads; the share of the run is for drawing a bar. */
    record Row(List<String> cells, double share) {}

    static Table ofOperations(JobProfile job) {
        List<Row> rows = new ArrayList<>();
        for (JobProfile.Operation operation : job.operations()) {
            Totals totals = operation.totals();
            rows.add(row(
                    job,
                    operation.time(),
                    operation.name(),
                    Units.count(totals.calls),
                    totals.sentBytes == 0 ? "-" : Units.bytes(totals.sentBytes),
                    totals.receivedBytes == 0 ? "-" : Units.bytes(totals.receivedBytes)));
        }
        return new Table(1, heads("operation", "calls", "sent", "received"), rows);
    }

    static Table ofSites(JobProfile job, int limit) {
        List<Row> rows = job.costliestPlaces(limit).stream()
                .map(place -> row(
                        job, place.time(), place.site().place(), place.site().operation()))
                .toList();
        return new Table(2, heads("call site", "operation"), rows);
    }

    private static List<String> heads(String... first) {
        return Stream.concat(Stream.of(first), TIME_HEADS.stream()).toList();
    }

    private static Row row(JobProfile job, MinMeanMax time, String... first) {
        List<String> cells = new ArrayList<>(List.of(first));
        cells.add(Units.percent(job.shareOfRun(time)));
        cells.add(Units.time(time.meanNanos()));
        cells.add(Units.time(time.leastNanos) + " (" + time.leastRank + ")");
        cells.add(Units.time(time.mostNanos) + " (" + time.mostRank + ")");
        return new Row(cells, job.shareOfRun(time));
    }

    String asText() {
        List<List<String>> lines =
                Stream.concat(Stream.of(heads), rows.stream().map(Row::cells)).toList();
        int[] widths = new int[heads.size()];
        for (List<String> line : lines) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> line : lines) {
            for (int column = 0; column < widths.length; column++) {
                String cell = line.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                text.append("  ").append(column < names ? cell + padding : padding + cell);
            }
            text.append('\n');
        }
        return text.toString();
    }
}
