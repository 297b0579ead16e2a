package dev.verba.tests.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import mpi.Comm;
import mpi.Group;
import mpi.MPI;
import mpi.Session;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in tools on real processes. */
class BuiltInToolsTest {
    private static final List<String> ARROWS = List.of(
            "2 MPI_Send of 1048576 -> [1 MPI_Recv]",
            "1 MPI_Send of 11 -> [0 MPI_Wait]",
            "1 MPI_Isend of 12 -> [0 MPI_Recv]",
            "1 MPI_Start -> [0 MPI_Mprobe]",
            "1 MPI_Start -> [0 MPI_Waitall]",
            "1 MPI_Ssend of 15 -> [0 MPI_Recv]");

    @TempDir
    Path folder;

    @Test
    void profileAndTraceTellWhatTheProgramDid() throws IOException {
        Result job = chatter("profile,trace").run().expectStatus(0);
        expectTable(job);
        expectPage(job);

        job.expectErrorOnce("trace: writing " + Trace.onlyFile(folder, ".json"));
        Trace trace = Trace.in(folder);
        assertEquals(ARROWS, trace.arrows());
        assertEquals(ARROWS.size(), trace.ofPhase("f").count());
        for (int rank = 0; rank < 3; rank++) {
            assertEquals(Chatter.ROUNDS, trace.slices(rank, "MPI_Allreduce").size());
            assertEquals(1, trace.slices(rank, "MPI_Init").size());
            assertEquals(1, trace.slices(rank, "MPI_Finalize").size());
        }
        assertEquals(
                Chatter.ROUNDS,
                trace.slices(0, "MPI_Test").stream()
                        .mapToInt(polls ->
                                arguments(polls).get("calls that found nothing").getAsInt())
                        .sum());
        assertEquals(
                Chatter.AWKWARD,
                arguments(trace.slices(1, "MPI_Ssend").getFirst()).get("comm").getAsString());
    }

    private static void expectTable(Result job) {
        for (String row : List.of(
                "MPI_Allreduce +900 +14.1 KiB +14.1 KiB ",
                "MPI_Send +3 +1.00 MiB +- ",
                "MPI_Isend +1 +12 B +- ",
                "MPI_Irecv +3 +- +25 B ",
                "MPI_Start +2 +28 B +- ",
                "MPI_Mrecv +1 +- +14 B ",
                "MPI_Ssend +1 +15 B +- .* 0 ns \\(0\\) .* \\(1\\)\n",
                "tools.Chatter.main\\(Chatter.java:\\d+\\) +MPI_Allreduce ")) {
            assertTrue(Pattern.compile(row).matcher(job.err()).find(), () -> row + " in " + job);
        }
        assertFalse(job.err().contains("MPI_Barrier"), "that call is the trace tool's own");
    }

    private void expectPage(Result job) throws IOException {
        Path file = Trace.onlyFile(folder, ".html");
        job.expectErrorOnce("profile: wrote " + file);
        String page = Files.readString(file);
        assertTrue(page.contains("rank 1 to rank 0: 66 B in 5 messages (shm)"), page);
        assertTrue(page.contains("rank 2 to rank 1: 1 MiB in 1 message (shm)"), page);
        assertTrue(page.contains("8 B to under 16 B: 5 messages, 0 collective calls"), page);
        assertTrue(page.contains("16 B to under 32 B: 0 messages, 900 collective calls"), page);
        assertFalse(Pattern.compile("<script|src=|href=|url\\(").matcher(page).find(), page);
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "halt"})
    @Tag("slow")
    void theTraceOutlivesAFailedRank(String how) throws IOException {
        chatter("trace").arguments(how).run().expectStatus(7);
        Trace trace = Trace.in(folder);
        assertEquals(ARROWS, trace.arrows().subList(0, ARROWS.size()));
        assertEquals(Chatter.ROUNDS, trace.slices(1, "MPI_Allreduce").size());
        if (how.equals("abort")) {
            JsonObject last = arguments(trace.slices(1, "MPI_Abort").getFirst());
            assertEquals("unfinished", last.get("state").getAsString());
            assertTrue(last.get("site").getAsString().contains("Chatter.fail"), last::toString);
        }
    }

    @Test
    @Tag("slow")
    void ranksThatShareNoFolderStillGiveOneTrace(@TempDir Path elsewhere) throws IOException {
        Command.job(3, Apart.class, "--mca", "mpi_tools", "trace")
                .arguments(folder, elsewhere)
                .run()
                .expectStatus(0);
        assertEquals(ARROWS, Trace.in(folder).arrows());
        try (Stream<Path> left = Files.list(elsewhere)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    @Tag("slow")
    void theTraceStopsAtItsLimitAndTheJobGoesOn() throws IOException {
        Result job = chatter("trace")
                .variable("VERBA_MCA_mpi_trace_limit", "8k")
                .run()
                .expectStatus(0);
        assertTrue(job.err().contains("reached mpi_trace_limit"), job::toString);
        assertTrue(Files.size(Trace.onlyFile(folder, ".json")) <= 8192);
        assertNotEquals(List.of(), Trace.in(folder).events());
    }

    @Test
    @Tag("slow")
    void aProgramWithOnlySessionsIsRecordedByEveryTool() throws IOException {
        Result job = Command.job(2, WithSession.class, "--mca", "mpi_tools", "jfr,trace,profile")
                .in(folder)
                .run()
                .expectStatus(0)
                .expectErrorOnce("jfr: writing " + Trace.onlyFile(folder, "rank0.jfr"));
        assertTrue(job.err().matches("(?s).*MPI_Recv +1 +- +12 B .*"), job::toString);
        assertEquals(
                List.of("0 MPI_Send of 12 -> [1 MPI_Recv]"), Trace.in(folder).arrows());
        expectRecording(Trace.onlyFile(folder, "rank1.jfr"), "MPI_Recv", 0, 5, 12);
    }

    @Test
    @Tag("slow")
    void aRankThatAbortsLeavesItsRecording() throws IOException {
        Command.job(1, Collecting.class, "--mca", "mpi_tools", "jfr")
                .in(folder)
                .run()
                .expectStatus(7);
        expectRecording(Trace.onlyFile(folder, ".jfr"), "MPI_Sendrecv", 0, 3, 8);
    }

    @Test
    @Tag("slow")
    void aFolderThatCannotBeMadeEndsTheJobAtOnce() throws IOException {
        folder = Files.createFile(folder.resolve("file")).resolve("below");
        chatter("profile").run().expectStatus(1).expectErrorOnce("Name another in mpi_tools_dir");
    }

    private static void expectRecording(Path file, String operation, int peer, int tag, long bytes) throws IOException {
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        List<List<Number>> calls = events.stream()
                .filter(event -> event.getEventType().getName().equals("verba.MpiCall"))
                .filter(event -> event.getString("operation").equals(operation))
                .map(event ->
                        List.<Number>of(event.getInt("peer"), event.getInt("tag"), event.getLong("receivedBytes")))
                .toList();
        assertEquals(List.of(List.<Number>of(peer, tag, bytes)), calls);
        assertTrue(
                events.stream().anyMatch(event -> event.getEventType().getName().equals("jdk.GCPhasePause")));
    }

    private Command chatter(String tools) {
        return Command.job(3, Chatter.class, "--mca", "mpi_tools", tools, "--mca", "mpi_tools_dir", folder);
    }

    private static JsonObject arguments(JsonObject slice) {
        return slice.getAsJsonObject("args");
    }

    /** Gives all ranks but the first another folder, as other hosts would. */
    public static final class Apart {
        public static void main(String[] args) {
            System.setProperty(
                    "mca.mpi_tools_dir", args[System.getenv("PMI_RANK").equals("0") ? 0 : 1]);
            Chatter.main(new String[0]);
        }
    }

    public static final class WithSession {
        public static void main(String[] args) {
            try (Session session = Session.init(MPI.INFO_NULL, MPI.ERRORS_ARE_FATAL);
                    Comm all = Comm.createFromGroup(
                            Group.fromSessionPset(session, "mpi://WORLD"),
                            "all",
                            MPI.INFO_NULL,
                            MPI.ERRORS_ARE_FATAL)) {
                System.gc();
                if (all.getRank() == 0) {
                    all.send(new int[3], 3, MPI.INT, 1, 5);
                } else {
                    all.recv(new int[9], 9, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
                }
            }
        }
    }

    public static final class Collecting {
        public static void main(String[] args) {
            MPI.Init(args);
            System.gc();
            MPI.COMM_WORLD.sendRecvReplace(new int[1], 1, MPI.INT, 0, 2, 0, 2);
            MPI.COMM_WORLD.sendRecv(new int[2], 2, MPI.INT, 0, 3, new int[5], 5, MPI.INT, 0, 3);
            MPI.COMM_WORLD.abort(7);
        }
    }
}
