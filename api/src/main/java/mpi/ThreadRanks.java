package mpi;

import dev.verba.engine.diagnostics.Log;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.threads.ThreadRun;
import java.time.Duration;
import java.util.Objects;

/**
 * Runs a job's ranks as threads of this JVM, with no launcher, for tests and debuggers. Immutable, and safe for any
 * thread; several jobs may run at once.
 *
 * {@snippet :
 * ThreadRanks.of(4).run(world -> Solver.main(args));
 * }
 *
 * <p>In a rank, and in the threads that it starts, {@link MPI#COMM_WORLD} is that rank's. Init has been called, and
 * errors are thrown. The program may call Init and Finalize all the same; its Init makes errors fatal, as they are in
 * a process. The ranks share every static field, and {@code System.exit} ends the whole JVM.
 */
public final class ThreadRanks {
    /** Each rank maps the memory of every other, and Linux allows a process 65,530 mappings. */
    private static final int MAX_RANKS = 128;

    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    /** What each rank runs. */
    @FunctionalInterface
    public interface Program extends RankProgram {}

    private final int ranks;
    private final ProgramParameters parameters;
    private final Duration timeout;

    private ThreadRanks(int ranks, ProgramParameters parameters, Duration timeout) {
        this.ranks = ranks;
        this.parameters = parameters;
        this.timeout = timeout;
    }

    /**
     * {@return a job that has 60 seconds to finish}
     *
     * @param ranks from 1 to 128
     */
    public static ThreadRanks of(int ranks) {
        if (ranks < 1 || ranks > MAX_RANKS) {
            throw new IllegalArgumentException(
                    "The number of ranks is " + ranks + ". As threads, use from 1 to " + MAX_RANKS + ".");
        }
        return new ThreadRanks(ranks, ProgramParameters.NONE, DEFAULT_TIMEOUT);
    }

    /**
     * {@return this job with a parameter set, as {@code --mca} sets it}
     *
     * @param parameter such as {@code btl}
     * @param value such as {@code self,tcp}
     */
    public ThreadRanks with(String parameter, String value) {
        return new ThreadRanks(ranks, parameters.with(parameter, value), timeout);
    }

    /**
     * {@return this job with another time limit} No limit holds in a JVM that was started for a debugger.
     *
     * @param limit zero for none
     */
    public ThreadRanks within(Duration limit) {
        if (limit.isNegative()) {
            throw new IllegalArgumentException("The time limit is " + limit + ". Use a positive one, or 0 for none.");
        }
        return new ThreadRanks(ranks, parameters, limit);
    }

    /**
     * Runs the program on every rank, and returns once all have finalized. When one fails, the others are released from
     * their MPI calls and interrupted.
     *
     * @param program what each rank runs
     * @throws RankFailedException if a rank throws, or a platform thread of its that has called MPI does, or aborts the job
     * @throws AssertionError with every rank's stack, if the time runs out or the calling thread is interrupted
     * @throws IllegalArgumentException if a parameter has a value that is not allowed
     */
    public void run(Program program) {
        Objects.requireNonNull(program, "program");
        new ThreadRun(ranks, params(), () -> new ThreadRankBody(program), RankFailedException::new).runWithin(timeout);
    }

    private Params params() {
        try {
            Params params = parameters.load();
            params.validate().forEach(warning -> Log.show("[verba] " + warning));
            return params;
        } catch (ParamException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
