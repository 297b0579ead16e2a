package dev.verba.engine.collective;

import dev.verba.engine.collective.Playback.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The table of docs/internals/growth.md, which {@code benchmarks/run growth} prints. */
final class Growth {
    /** How many ranks, and how many of them on each host. */
    record Job(int ranks, int perHost) {}

    private static final List<Job> JOBS = List.of(
            new Job(16, 1),
            new Job(100, 1),
            new Job(1024, 1),
            new Job(10_240, 1),
            new Job(1024, 128),
            new Job(10_240, 128));
    private static final List<Long> VECTORS = List.of(8L, 64L << 10, 1L << 20, 32L << 20);
    private static final List<Long> BLOCKS = List.of(8L, 1L << 10, 32L << 10);

    /** A schedule with a step for each pair of ranks is too long to play on more. */
    private static final int MOST_PAIRED_RANKS = 1024;

    private Growth() {}

    record Cell(Collective collective, long bytes, Job job, Counts counts) {
        double overBound() {
            double ranks = job.ranks;
            double leastBytes = switch (collective) {
                case BROADCAST, REDUCE, SCAN, BARRIER -> (double) bytes;
                case ALL_REDUCE -> 2 * (double) bytes * (ranks - 1) / ranks;
                case ALL_TO_ALL -> (double) bytes * Math.max(allToAllBlocks(), job.perHost * (ranks - job.perHost));
                default -> (double) bytes * (ranks - 1);
            };
            return (double) counts.time()
                    / ((double) CostModel.rounds(job.ranks) * CostModel.MESSAGE_BYTES + leastBytes);
        }

        /** A block that has no message of its own is sent at least twice, so it costs the lesser of the two more. */
        private double allToAllBlocks() {
            double dearer = job.ranks - 1 - CostModel.rounds(job.ranks);
            return job.ranks - 1 + dearer * Math.min(1, (double) CostModel.MESSAGE_BYTES / (double) bytes);
        }
    }

    public static void main(String[] args) {
        System.out.print(table(cells()));
    }

    static List<Cell> cells() {
        List<Supplier<Cell>> cells = new ArrayList<>();
        add(cells, Collective.BARRIER, List.of(0L));
        List.of(Collective.BROADCAST, Collective.REDUCE, Collective.ALL_REDUCE, Collective.SCAN)
                .forEach(collective -> add(cells, collective, VECTORS));
        List.of(Collective.GATHER, Collective.SCATTER, Collective.ALL_GATHER, Collective.ALL_TO_ALL)
                .forEach(collective -> add(cells, collective, BLOCKS));
        return cells.parallelStream().map(Supplier::get).toList();
    }

    private static void add(List<Supplier<Cell>> cells, Collective collective, List<Long> sizes) {
        for (long bytes : sizes) {
            for (Job job : JOBS) {
                boolean paired = collective == Collective.ALL_TO_ALL
                        || (collective == Collective.SCAN && bytes == VECTORS.getLast())
                        || (collective == Collective.ALL_GATHER && job.perHost == 1 && bytes == BLOCKS.getLast());
                if (!paired || job.ranks <= MOST_PAIRED_RANKS) {
                    cells.add(() -> new Cell(
                            collective, bytes, job, Playback.count(collective, job.ranks, job.perHost, bytes)));
                }
            }
        }
    }

    static String table(List<Cell> cells) {
        StringBuilder table = new StringBuilder("| Call | n |");
        for (Job job : JOBS) {
            table.append(
                    job.perHost == 1
                            ? String.format(Locale.ROOT, " %,d × 1 |", job.ranks)
                            : String.format(Locale.ROOT, " %d × %d |", job.ranks / job.perHost, job.perHost));
        }
        table.append("\n|---|--:|").append("--:|".repeat(JOBS.size())).append('\n');
        for (int next = 0; next < cells.size(); ) {
            long bytes = cells.get(next).bytes;
            table.append("| `").append(cells.get(next).collective.methodName).append("` | ");
            table.append(
                    bytes < 1 << 10 ? bytes + " B" : bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB");
            for (Job job : JOBS) {
                boolean played = next < cells.size() && cells.get(next).job.equals(job);
                table.append(" | ")
                        .append(
                                played
                                        ? String.format(
                                                Locale.ROOT,
                                                "%.1f",
                                                cells.get(next++).overBound())
                                        : "");
            }
            table.append(" |\n");
        }
        return table.toString();
    }
}
