package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import java.util.List;
import mpi.Comm;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the standard lets a launcher, or a parent, choose for a job. */
@Tag("slow")
class StartUpChoicesTest {
    public static final class Program {
        private Program() {}

        public static void main(String[] args) {
            MPI.Init(args);
            Intercomm relatives = Intercomm.getParent();
            Intracomm world = MPI.COMM_WORLD;
            String facts =
                    (world.getErrhandler() == MPI.ERRORS_RETURN) + " " + MPI.INFO_ENV.get("mpi_memory_alloc_kinds");
            if (relatives.isNull()) {
                Info hints = new Info();
                hints.set("mpi_initial_errhandler", "mpi_errors_abort");
                hints.set("mpi_memory_alloc_kinds", "mpi:win_allocate");
                relatives = world.spawn("java", new String[] {Program.class.getName()}, 1, hints, 0, null);
                int alone =
                        world.splitType(Comm.TYPE_HW_UNGUIDED, 0, MPI.INFO_NULL).getSize();
                System.out.println("parent " + facts + " " + alone);
            } else {
                System.out.println("child " + facts + " " + (relatives.getErrhandler() == MPI.ERRORS_ABORT));
            }
            relatives.disconnect();
            MPI.Finalize();
            System.out.println(MPI.getErrorString(MPI.ERR_TAG));
        }
    }

    @Test
    void theHandlerTheKindsOfMemoryAndTheBindingReachTheRanks() {
        String parent = "parent true mpi,system,mpi:alloc_mem 1";
        assertEquals(
                List.of(
                        "MPI_ERR_TAG",
                        "MPI_ERR_TAG",
                        "MPI_ERR_TAG",
                        "child false mpi,system,mpi:win_allocate true",
                        parent,
                        parent),
                Command.job(
                                2,
                                Program.class,
                                "-initial-errhandler",
                                "mpi_errors_return",
                                "-memory-alloc-kinds",
                                "cuda,mpi:alloc_mem",
                                "--bind-to",
                                "hwthread")
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }
}
