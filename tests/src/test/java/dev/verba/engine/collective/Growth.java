package dev.verba.engine.collective;

import dev.verba.engine.collective.Playback.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The table of docs/internals/growth.md, which {@code benchmarks/run growth} prints. */
final class Growth {
    static final long SHORT_BYTES = 8;
    static final long MEDIUM_VECTOR_BYTES = 1 << 20;

    private static final List<Long> VECTORS = List.of(SHORT_BYTES, MEDIUM_VECTOR_BYTES, 32L << 20);
    private static final List<Long> BLOCKS = List.of(SHORT_BYTES, 32L << 10);
    private static final String HEAD = """
            | Call | n | p | Algorithm | Messages | Rounds | ÷ bound | Bytes | ÷ bound |
            |---|--:|--:|---|--:|--:|--:|--:|--:|
            """;

    private Growth() {}

    record Row(Collective collective, long bytes, int ranks, Counts counts) {
        int leastRounds() {
            return Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
        }

        double roundsOverBound() {
            return (double) counts.rounds() / leastRounds();
        }

        double bytesOverBound() {
            double least = switch (collective) {
                case BROADCAST -> (double) bytes;
                case ALL_REDUCE -> 2.0 * (double) bytes * (ranks - 1) / ranks;
                default -> (double) bytes * (ranks - 1);
            };
            return (double) counts.bytes() / least;
        }

        String markdown() {
            return String.format(
                    Locale.ROOT,
                    "| `%s` | %s | %,d | `%s` | %,d | %,d | %.1f | %,d | %.2f |\n",
                    collective.methodName,
                    bytes < 1 << 10 ? bytes + " B" : bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB",
                    ranks,
                    counts.algorithm(),
                    counts.messages(),
                    counts.rounds(),
                    roundsOverBound(),
                    counts.bytes(),
                    bytesOverBound());
        }
    }

    public static void main(String[] args) {
        System.out.print(table(rows()));
    }

    static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        addRows(rows, Collective.BROADCAST, VECTORS);
        addRows(rows, Collective.ALL_REDUCE, VECTORS);
        addRows(rows, Collective.ALL_GATHER, BLOCKS);
        addRows(rows, Collective.ALL_TO_ALL, BLOCKS);
        return rows;
    }

    private static void addRows(List<Row> rows, Collective collective, List<Long> sizes) {
        for (long bytes : sizes) {
            for (int ranks : List.of(16, 256, 1024)) {
                rows.add(new Row(collective, bytes, ranks, Playback.count(collective, ranks, bytes)));
            }
        }
    }

    static String table(List<Row> rows) {
        return rows.stream().map(Row::markdown).collect(Collectors.joining("", HEAD, ""));
    }
}
