package overhead;

import java.io.File;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import mpi.Comm;
import mpi.MPI;
import mpi.Status;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** A send in the library as it is built, with no tool, beside the same send in a build with no hook. Run by hook-cost. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
public class HookCost {
    private static final String NO_HOOK = "no hook";
    private static final String NO_TOOL = "no tool";

    @Param({NO_HOOK, NO_TOOL})
    public String build;

    private final int[] data = new int[2];
    private Comm world;

    @Setup
    public void init() throws NoSuchMethodException {
        // Only woven methods know their parameters' names.
        boolean woven =
                MPI.class.getMethod("Init", String[].class).getParameters()[0].isNamePresent();
        if (woven != build.equals(NO_TOOL)) {
            throw new IllegalStateException("The class path does not have the build with " + build + ".");
        }
        MPI.Init(null);
        world = MPI.COMM_WORLD;
    }

    @TearDown
    public void finish() {
        MPI.Finalize();
    }

    /** The shortest send there is, where a hook would show most. */
    @Benchmark
    public void sendToNobody() {
        world.send(data, 2, MPI.INT, MPI.PROC_NULL, 0);
    }

    @Benchmark
    public Status sendToSelfAndReceive() {
        world.send(data, 2, MPI.INT, 0, 0);
        return world.recv(data, 2, MPI.INT, 0, 0);
    }

    /** Takes the folder of the classes with no hook, and the number of rounds. The builds take turns, a JVM each. */
    public static void main(String[] args) throws RunnerException {
        String classPath = System.getProperty("java.class.path");
        Map<String, DoubleSummaryStatistics> times = new TreeMap<>();
        for (int round = 0; round < Integer.parseInt(args[1]); round++) {
            for (String build : List.of(NO_HOOK, NO_TOOL)) {
                System.setProperty(
                        "java.class.path", (build.equals(NO_HOOK) ? args[0] + File.pathSeparator : "") + classPath);
                var options = new OptionsBuilder()
                        .param("build", build)
                        .forks(1)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT);
                for (RunResult result : new Runner(options.build()).run()) {
                    times.computeIfAbsent(
                                    result.getPrimaryResult().getLabel() + ", " + build,
                                    _ -> new DoubleSummaryStatistics())
                            .accept(result.getPrimaryResult().getScore());
                }
            }
        }
        times.forEach((name, nanos) -> System.out.printf(
                "%-30s %7.1f ns   (JVMs from %.1f to %.1f)%n",
                name, nanos.getAverage(), nanos.getMin(), nanos.getMax()));
    }
}
