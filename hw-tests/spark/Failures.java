import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.TaskCompletionListener;

/** Makes one task fail in each way, and prints how soon the other has ended and whether the next job runs. */
public final class Failures {
    private Failures() {}

    public static void main(String[] args) throws Exception {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            for (String fault : List.of("throws", "is killed")) {
                String notes = Files.createTempDirectory("verba").toString();
                try {
                    Training.withMpi(spark.parallelize(List.of(0, 1), 2), (_, world) -> work(world, fault, notes))
                            .collect();
                    throw new AssertionError("The job should have failed.");
                } catch (Exception expected) {
                    // Spark's exception is checked, and not declared.
                }
                List<Integer> next = Training.withMpi(
                                spark.parallelize(List.of(3, 4), 2),
                                (own, world) -> world.allReduce(own.getFirst().intValue(), MPI.SUM))
                        .collect();
                System.out.println("When a task " + fault + ", the other gets error class " + read(notes, "error")
                        + " and ends after " + (read(notes, "ended") - read(notes, "fault")) + " ms. The next job gives "
                        + next + ".");
            }
        }
    }

    /** The fault is rank 0's, which is where the ranks met. */
    private static int work(Intracomm world, String fault, String notes) throws Exception {
        if (world.getRank() == 1) {
            TaskCompletionListener atEnd = _ -> write(notes, "ended", System.currentTimeMillis());
            BarrierTaskContext.get().addTaskCompletionListener(atEnd);
        }
        double[] data = new double[100_000];
        for (int step = 0; ; step++) {
            if (step == 20 && world.getRank() == 0) {
                write(notes, "fault", System.currentTimeMillis());
                if (fault.equals("throws")) {
                    throw new IllegalStateException("on purpose");
                }
                new ProcessBuilder("sh", "-c", "kill -KILL " + ProcessHandle.current().pid()).start();
            }
            try {
                world.allReduce(data, data.length, MPI.DOUBLE, MPI.MAX);
            } catch (MPIException e) {
                write(notes, "error", e.getErrorClass());
                throw e;
            }
        }
    }

    private static void write(String notes, String name, long value) {
        try {
            Files.writeString(Path.of(notes, name), Long.toString(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long read(String notes, String name) throws IOException {
        return Long.parseLong(Files.readString(Path.of(notes, name)));
    }
}
