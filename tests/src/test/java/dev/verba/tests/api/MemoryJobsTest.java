package dev.verba.tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Span;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Off-heap memory stays bounded, as only a job of its own can show. */
@Tag("slow")
class MemoryJobsTest {
    /** Nearly fills the room for unexpected messages with one size after another. */
    static final class Bursts {
        private Bursts() {}

        public static void main(String[] args) throws IOException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            boolean receiving = world.getRank() == 0;
            world.barrier();
            long before = residentMiB();
            for (int bytes = 257; bytes <= 32_769; bytes = 2 * bytes - 1) {
                byte[] data = new byte[bytes];
                data[bytes - 1] = (byte) world.getRank();
                int burst = (20 << 20) / (bytes + 256);
                Request[] sends = new Request[receiving ? 0 : burst];
                Arrays.setAll(sends, _ -> world.iSend(Span.of(data), 0, 0));
                world.barrier();
                for (int i = 0; receiving && i < burst; i++) {
                    data[bytes - 1] = 0;
                    world.recv(Span.of(data), 1, 0);
                    if (data[bytes - 1] != 1) {
                        throw new AssertionError("got " + data[bytes - 1]);
                    }
                }
                Request.waitAll(sends);
                world.barrier();
            }
            if (receiving) {
                System.out.println(residentMiB() - before);
            }
            MPI.Finalize();
        }

        private static long residentMiB() throws IOException {
            String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(each -> each.startsWith("VmRSS"))
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
        }
    }

    @Test
    void burstsOfManySizesCostNoMoreThanOne() {
        List<String> lines = Command.job(
                        2, Bursts.class, "--mca", "btl", "self,tcp", "--mca", "pml_unexpected_limit", "64m", "-Xmx64m")
                .run()
                .expectStatus(0)
                .sortedLines();
        assertTrue(Long.parseLong(lines.getFirst()) < 128, lines + " MiB");
    }

    static final class ManyThreads {
        private ManyThreads() {}

        public static void main(String[] args) throws InterruptedException {
            MPI.Init(args);
            Datatype column = Datatype.createVector(2, 1, 2, MPI.INT);
            column.commit();
            int[] sums = new int[3];
            for (int task = 0; task < 5000; task++) {
                Thread.ofVirtual()
                        .start(() -> Comm.reduceLocal(new int[] {1, 2, 3}, sums, 1, column, MPI.SUM))
                        .join();
            }
            System.out.println(Arrays.toString(sums));
            MPI.Finalize();
        }
    }

    @Test
    void aThreadForEachTaskCostsNoDirectMemory() {
        assertEquals(
                List.of("[5000, 0, 15000]"),
                Command.job(1, ManyThreads.class, "-XX:MaxDirectMemorySize=4m", "-XX:+DisableExplicitGC")
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }
}
