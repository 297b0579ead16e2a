package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class ToolInfoTest {
    @Test
    void parametersHaveTheirValueAndOrigin() {
        ThreadRanks.of(1).with("pml_unexpected_limit", "3m").run(_ -> {
            ToolInfo.Parameter given = ToolInfo.parameter("PML_unexpected_limit");
            assertEquals("3145728", given.value());
            assertEquals("the program", given.origin());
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

    @Test
    void aParameterThatIsWrittenChoosesTheNextCollectivesAlgorithm() {
        ThreadRanks.of(3).run(world -> {
            List<Object> used = new CopyOnWriteArrayList<>();
            List<String> algorithms = List.of("ring", "recursive_doubling");
            try (var _ = ToolInfo.subscribe(
                    "collective_algorithm", event -> used.add(event.fields().get("algorithm")))) {
                for (String algorithm : algorithms) {
                    ToolInfo.setParameter("coll_allreduce_algorithm", algorithm);
                    assertEquals(6, world.allReduce(world.getRank() + 1, MPI.SUM));
                }
            }
            assertEquals(algorithms, used);
            Errors.expect(MPI.ERR_ARG, () -> ToolInfo.setParameter("coll_allreduce_algorithm", "none"), "ring");
            Errors.expect(MPI.ERR_ARG, () -> ToolInfo.setParameter("btl", "self"), "--mca");
            assertEquals(
                    "recursive_doubling",
                    ToolInfo.parameter("coll_allreduce_algorithm").value());
        });
    }

    @Test
    void progressCanBeSwitchedOnAndEventsThenComeWithNoCall() {
        ThreadRanks.of(2).run(world -> {
            Semaphore heard = new Semaphore(0);
            Map<String, Object> wanted = Map.of("peer", 0, "tag", 41, "bytes", 12L);
            if (world.getRank() == 0) {
                world.recv(new int[0], 0, MPI.INT, 1, 0);
                world.send(new int[] {1, 2, 3}, 3, MPI.INT, 1, 41);
                return;
            }
            try (var _ = ToolInfo.subscribe(
                    "unexpected_message", event -> heard.release(event.fields().equals(wanted) ? 1 : 0))) {
                world.send(new int[0], 0, MPI.INT, 0, 0);
                ToolInfo.setParameter("mpi_async_progress", "true");
                heard.acquire();
                ToolInfo.setParameter("mpi_async_progress", "false");
            }
            world.recv(new int[3], 3, MPI.INT, 0, 41);
        });
    }

    @Test
    void aSlowListenerMissesEventsAndHoldsNothingUp() {
        ThreadRanks.of(1).run(world -> {
            int calls = 66_000;
            Semaphore go = new Semaphore(0);
            EventSubscription slow = ToolInfo.subscribe("collective_algorithm", _ -> go.acquireUninterruptibly());
            for (int i = 0; i < calls; i++) {
                world.barrier();
            }
            go.release(calls);
            slow.close();
            assertEquals(calls - 65_537, slow.dropped());
            assertEquals(slow.dropped(), go.availablePermits());
        });
    }

    @Test
    void linksAndRendezvousAreEvents() {
        ThreadRanks.of(1).run(world -> {
            List<Object> told = new CopyOnWriteArrayList<>();
            try (var _ = ToolInfo.subscribe(
                            "link_opened", event -> told.add(event.fields().get("transport")));
                    var _ = ToolInfo.subscribe(
                            "RENDEZVOUS_SEND", event -> told.add(event.fields().get("pipelined_bytes")))) {
                Request in = world.iRecv(Span.of(new int[5]), 0, 0);
                world.sSend(Span.of(new int[] {1, 2, 3, 4, 5}), 0, 0);
                in.waitFor();
            }
            assertTrue(told.size() == 2 && told.containsAll(List.of("self", 20L)), told::toString);
            Errors.expect(MPI.ERR_ARG, () -> ToolInfo.subscribe("none", _ -> {}), "eventTypes");
        });
    }

    @Test
    void eachNameIsInOneCategory() {
        ThreadRanks.of(1).run(_ -> {
            List<ToolInfo.Category> all = ToolInfo.categories();
            assertEquals(
                    ToolInfo.parameters().stream().map(ToolInfo.Parameter::name).toList(),
                    all.stream()
                            .flatMap(category -> category.parameters().stream())
                            .sorted()
                            .toList());
            assertEquals(
                    List.copyOf(ToolInfo.counters().keySet()),
                    all.stream()
                            .flatMap(category -> category.counters().stream())
                            .sorted()
                            .toList());
            assertEquals("collectives", all.get(1).name());
            assertEquals(List.of("collective_algorithm"), all.get(1).events());
            assertTrue(all.get(1).parameters().contains("coll_segment_size"));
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
