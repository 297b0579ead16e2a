package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rank 1 uses up its file descriptors but for a few, so that each step which takes one is the first to fail in some run. */
@Tag("slow")
class DescriptorsTest {
    private static final int LIMIT = 200;

    static final class Program {
        private static final Deque<InputStream> HOARD = new ArrayDeque<>();

        private Program() {}

        /** Takes what to do, and how many descriptors to leave. */
        public static void main(String[] args) throws IOException, InterruptedException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            int rank = world.getRank();
            String port = rank == 1 && args[0].equals("connect") ? Intracomm.openPort() : "";
            Path ready = Path.of("ready");
            if (rank == 1) {
                Thread.sleep(1000); // The line to the launcher opens a moment after the start.
                hoardAllBut(Integer.parseInt(args[1]));
                Files.createDirectory(ready);
            }
            while (!Files.exists(ready)) {
                Thread.sleep(10);
            }
            switch (args[0] + rank) {
                case "dial1", "accept0" -> world.send(new int[] {5}, 1, MPI.INT, 1 - rank, 0);
                case "map0", "map1" ->
                    Win.allocateShared(64, 1, MPI.INFO_NULL, world).free();
                case "open1" -> Intracomm.openPort();
                case "connect1" -> MPI.COMM_SELF.connect(port, 0);
                default -> {}
            }
            Thread.sleep(Long.MAX_VALUE); // The job must end although this rank makes no further call.
        }

        private static void hoardAllBut(int spare) throws IOException {
            try {
                while (HOARD.size() < LIMIT) {
                    HOARD.add(new FileInputStream("/dev/null"));
                }
                throw new IllegalStateException("the limit does not hold");
            } catch (FileNotFoundException _) {
                for (int i = 0; i < spare; i++) {
                    HOARD.remove().close();
                }
            }
        }
    }

    @ParameterizedTest(name = "{0} with {1} left")
    @CsvSource(textBlock = """
            dial,    0, tcp
            dial,    2, tcp
            dial,    3, tcp
            accept,  0, tcp
            accept,  1, tcp
            accept,  2, tcp
            accept,  4, tcp
            map,     0, shm
            open,    0, shm
            open,    2, shm
            connect, 0, shm
            """)
    void theRankSaysSoAndNobodyElseIsBlamed(String step, int spare, String transport, @TempDir Path folder) {
        Result job = Command.of("sh", "-c", "ulimit -n " + LIMIT + " && exec \"$@\"", "sh")
                .arguments(Checkout.path("bin/mpiexec"), "-n", 2, "--timeout", 60, "--mca", "btl", "self," + transport)
                .arguments("-cp", Checkout.classPathOf(Program.class), Program.class.getName(), step, spare)
                .in(folder)
                .run();
        assertNotEquals(0, job.status());
        String said = job.err().toLowerCase(Locale.ROOT);
        for (String words : List.of("rank 1", "has run out of file descriptors: its limit is " + LIMIT, "ulimit -n")) {
            assertTrue(said.contains(words), job::toString);
        }
        assertFalse(said.contains("cannot reach") || said.contains("out of reach"), job::toString);
    }
}
