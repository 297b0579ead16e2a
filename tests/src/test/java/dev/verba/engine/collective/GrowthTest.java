package dev.verba.engine.collective;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.collective.Growth.Cell;
import dev.verba.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ThreadRanks;
import mpi.ToolInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class GrowthTest {
    private static final List<Cell> CELLS = Growth.cells();

    @Test
    void thePageHasTodaysCounts() throws IOException {
        String table = Files.readAllLines(Checkout.path("docs/internals/growth.md")).stream()
                .dropWhile(line -> !line.equals("## Time ÷ bound"))
                .filter(line -> line.startsWith("|"))
                .collect(Collectors.joining("\n", "", "\n"));
        assertEquals(
                Growth.table(CELLS), table, "Put what benchmarks/run growth prints into docs/internals/growth.md.");
    }

    @Test
    void callsStayNearTheirBounds() {
        for (Cell cell : CELLS) {
            assertTrue(cell.overBound() >= 0.99, "beats its bound: " + cell);
            boolean alone = cell.job().perHost() == 1;
            double limit = cell.collective() == Collective.SCAN ? (alone ? 3.1 : 10) : alone ? 2.05 : 2.85;
            assertTrue(cell.overBound() < limit, "too slow: " + cell);
        }
    }

    @Test
    void realRanksSendWhatThePlaybackCounts() {
        int ranks = 16;
        ThreadRanks.of(ranks).run(world -> {
            for (Cell row : CELLS) {
                if (row.job().ranks() == ranks && row.bytes() <= 1 << 20) {
                    // These ranks share a host.
                    Playback.Counts played = Playback.count(row.collective(), ranks, ranks, row.bytes());
                    long messages = -sent(ToolInfo.Link::sentMessages);
                    long bytes = -sent(ToolInfo.Link::sentBytes);
                    call(world, row.collective(), (int) row.bytes() / Long.BYTES);
                    messages += sent(ToolInfo.Link::sentMessages);
                    bytes += sent(ToolInfo.Link::sentBytes);
                    assertEquals(played.messages(), world.allReduce(messages, MPI.MAX), "messages of " + row);
                    assertEquals(played.bytes(), world.allReduce(bytes, MPI.MAX), "bytes of " + row);
                }
            }
        });
    }

    private static long sent(ToLongFunction<ToolInfo.Link> counter) {
        return ToolInfo.links().stream().mapToLong(counter).sum();
    }

    private static void call(Intracomm world, Collective collective, int count) {
        int row = count * world.getSize();
        switch (collective) {
            case BROADCAST -> world.bcast(new long[count], count, MPI.LONG, 0);
            case BARRIER -> world.barrier();
            case REDUCE -> world.reduce(new long[count], new long[count], count, MPI.LONG, MPI.SUM, 0);
            case SCAN -> world.scan(new long[count], new long[count], count, MPI.LONG, MPI.SUM);
            case GATHER -> world.gather(new long[count], count, MPI.LONG, new long[row], count, MPI.LONG, 0);
            case SCATTER -> world.scatter(new long[row], count, MPI.LONG, new long[count], count, MPI.LONG, 0);
            case ALL_REDUCE -> world.allReduce(new long[count], new long[count], count, MPI.LONG, MPI.SUM);
            case ALL_GATHER -> world.allGather(new long[count], count, MPI.LONG, new long[row], count, MPI.LONG);
            default -> world.allToAll(new long[row], count, MPI.LONG, new long[row], count, MPI.LONG);
        }
    }
}
