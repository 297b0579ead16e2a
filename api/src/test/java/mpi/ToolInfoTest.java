package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ToolInfoTest {
    @Test
    void parametersHaveTheirValueAndOrigin() {
        ThreadRanks.of(1).with("pml_unexpected_limit", "3m").run(_ -> {
            ToolInfo.Parameter given = ToolInfo.parameter("PML_unexpected_limit");
            assertEquals("3145728", given.value());
            assertTrue(given.origin().contains("mca.pml_unexpected_limit"), given::toString);
            assertTrue(ToolInfo.parameters().contains(given));
            assertEquals("the default", ToolInfo.parameter("mpi_trace_limit").origin());
            assertEquals(
                    MPI.ERR_ARG,
                    assertThrows(MPIException.class, () -> ToolInfo.parameter("none"))
                            .getErrorClass());
        });
    }

    @Test
    void bytesAreCountedByLinkTransportAndProtocol() {
        int large = 1 << 20;
        ThreadRanks.of(3)
                .with("btl", "self,shm")
                .with("btl_shm_single_copy", "true")
                .run(world -> {
                    try (Arena arena = Arena.ofConfined()) {
                        for (Span span : List.of(
                                Span.of(new byte[10]), Span.of(new byte[large]), Span.of(arena.allocate(large)))) {
                            if (world.getRank() == 0) {
                                world.send(span, 2, 0);
                            } else if (world.getRank() == 2) {
                                world.recv(span, 0, 0);
                            }
                        }
                    }
                    if (world.getRank() == 0) {
                        assertEquals(List.of(new ToolInfo.Link(2, "shm", 3, 10 + 2L * large)), ToolInfo.links());
                        Map<String, Long> counters = ToolInfo.counters();
                        assertEquals(10, counters.get("shm_eager_bytes"));
                        assertEquals(large * counters.get("pipelined_sends"), counters.get("shm_pipelined_bytes"));
                        assertEquals(large * counters.get("direct_sends"), counters.get("shm_direct_bytes"));
                    }
                });
    }

    @Test
    void queuesAndPoolsRiseAndFall() {
        ThreadRanks.of(1).run(world -> {
            Request waiting = world.iRecv(null, 0, MPI.INT, 0, 9);
            for (int tag = 0; tag < 3; tag++) {
                world.send(new byte[100], 100, MPI.BYTE, 0, tag);
            }
            world.probe(0, 2);
            assertEquals(List.of(1L, 1L, 3L, 3L, 3 * 128L), levels());
            waiting.cancel();
            waiting.waitFor();
            for (int tag = 0; tag < 3; tag++) {
                world.recv(new byte[100], 100, MPI.BYTE, 0, MPI.ANY_TAG);
            }
            assertEquals(List.of(0L, 0L, 0L, 3L, 0L), levels());
        });
    }

    private static List<Long> levels() {
        return List.of(
                        "pending_transfers",
                        "posted_queue_depth",
                        "unexpected_queue_depth",
                        "unexpected_queue_peak",
                        "scratch_bytes_in_use")
                .stream()
                .map(ToolInfo.counters()::get)
                .toList();
    }
}
