package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Win;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs in a mount namespace of their own, whose /dev/shm has room for no rank, for one, or for nothing after Init. */
@Tag("slow")
class FullShmTest {
    static final class Program {
        private Program() {}

        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            int rank = world.getRank();
            if (rank == 0) {
                fillUp();
            }
            world.barrier();
            int[] ones = new int[1 << 20];
            Arrays.fill(ones, 1);
            world.allReduce(ones, ones.length, MPI.INT, MPI.SUM);
            int[] fetched = {0};
            try (Win window = Win.allocate(1 << 20, 4, MPI.INFO_NULL, world)) {
                window.fence(0);
                window.put(new int[] {5}, 1, MPI.INT, 1 - rank, 200_000, 1, MPI.INT);
                window.fence(0);
                window.get(fetched, 1, MPI.INT, 1 - rank, 200_000, 1, MPI.INT);
                window.fence(0);
            }
            try (File file = new File(world, args[0], MPI.MODE_CREATE | MPI.MODE_WRONLY)) {
                file.writeShared(new byte[3], 3, MPI.BYTE);
                world.barrier();
                System.out.println(Arrays.stream(ones).sum() + " " + fetched[0] + " " + file.getPositionShared());
            }
            MPI.Finalize();
        }

        private static void fillUp() {
            try (OutputStream filler = Files.newOutputStream(Path.of("/dev/shm/filler"))) {
                for (int page = 0; page < 4096; page++) {
                    filler.write(new byte[4096]);
                }
            } catch (IOException _) {
                return;
            }
            throw new IllegalStateException("/dev/shm is not the test's own");
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"64k, true", "900k, true", "8m, false"})
    void theJobFallsBackAndSaysSo(String size, boolean linksFallBack, @TempDir Path folder) {
        String script = "mount -t tmpfs -o size=" + size + " tmpfs /dev/shm && exec \"$@\"";
        Result job = Command.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh")
                .arguments(Checkout.path("bin/mpiexec"), "-n", 2, "-cp", Checkout.classPathOf(Program.class))
                .arguments(Program.class.getName(), folder.resolve("shared"))
                .run()
                .expectStatus(0);
        assertEquals("2097152 5 6\n".repeat(2), job.out());
        assertTrue(job.err().contains("/dev/shm"), job::toString);
        assertEquals(linksFallBack, job.err().contains("tcp"), job::toString);
    }
}
