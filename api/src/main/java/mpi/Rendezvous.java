package mpi;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.joined.Invitation;
import dev.verba.engine.joined.Venue;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How a rank that no launcher has started finds the others, for {@link MPI#run(Rendezvous, RankProgram)} and {@link MPI#join}.
 * Immutable, and safe for any thread. Each use of it makes a new job.
 *
 * {@snippet :
 * MPI.run(Rendezvous.fromEnvironment(), world -> IO.println("I am rank " + world.getRank()));
 * }
 */
public final class Rendezvous {
    /** The host's own way to swap one string between all ranks, such as that of Spark's {@code BarrierTaskContext}. */
    @FunctionalInterface
    public interface AllGather {
        /**
         * {@return the strings of all ranks, in any order}
         *
         * @param own this rank's; that of rank 0 holds the job's secret
         * @throws Exception to fail the join
         */
        String[] allGather(String own) throws Exception;
    }

    final Invitation place;
    final ProgramParameters parameters;
    /** Null for the parameter's. */
    final @Nullable Duration limit;

    final BooleanSupplier isCancelled;

    private Rendezvous(Invitation place) {
        this(place, ProgramParameters.NONE, null, () -> false);
    }

    private Rendezvous(
            Invitation place, ProgramParameters parameters, @Nullable Duration limit, BooleanSupplier isCancelled) {
        this.place = place;
        this.parameters = parameters;
        this.limit = limit;
        this.isCancelled = isCancelled;
    }

    /**
     * {@return the rendezvous that this process's variables describe} They are {@code RANK} or else {@code
     * JOB_COMPLETION_INDEX}, {@code WORLD_SIZE}, {@code MASTER_ADDR}, {@code MASTER_PORT} and {@code VERBA_SECRET}.
     *
     * @throws MPIException if one is missing or makes no sense
     */
    public static Rendezvous fromEnvironment() throws MPIException {
        try {
            return new Rendezvous(Invitation.from(System.getenv()));
        } catch (BootstrapException e) {
            throw new MPIException(MPI.ERR_OTHER, MPI.ERR_OTHER, String.valueOf(e.getMessage()), null);
        }
    }

    /**
     * {@return a rendezvous at a port that rank 0 listens on until all have come}
     *
     * @param rank this one's, from 0
     * @param size the number of ranks, up to 16,384
     * @param address the name or IP address of rank 0's host
     * @param port one that nothing else uses there
     * @param secret a long random text that only the job's ranks know
     */
    public static Rendezvous of(int rank, int size, String address, int port, String secret) {
        Venue venue = new Venue.Address(
                Objects.requireNonNull(address, "address").strip(),
                port,
                Objects.requireNonNull(secret, "secret").strip());
        return new Rendezvous(new Invitation(rank, size, venue));
    }

    /**
     * {@return a rendezvous for which rank 0 picks a port and a secret}
     *
     * @param rank this one's, from 0
     * @param size the number of ranks, up to 16,384
     * @param allGather called once for each job, on the thread that joins
     */
    public static Rendezvous of(int rank, int size, AllGather allGather) {
        Objects.requireNonNull(allGather, "allGather");
        Venue.Exchange venue = own -> List.of(allGather.allGather(own));
        return new Rendezvous(new Invitation(rank, size, venue));
    }

    /**
     * {@return this rendezvous with a parameter set, as {@code --mca} sets it}
     *
     * @param parameter such as {@code btl}
     * @param value such as {@code self,tcp}
     */
    public Rendezvous with(String parameter, String value) {
        return new Rendezvous(place, parameters.with(parameter, value), limit, isCancelled);
    }

    /**
     * {@return this rendezvous with another limit on the wait for the other ranks} It does not limit the job.
     *
     * @param limit in place of {@code mpi_join_timeout}, which is five minutes by default
     */
    public Rendezvous within(Duration limit) {
        if (!limit.isPositive()) {
            throw new IllegalArgumentException("The time limit is " + limit + ". Use a positive one.");
        }
        return new Rendezvous(place, parameters, limit, isCancelled);
    }

    /**
     * {@return this rendezvous, whose join or job ends as by {@link Library#cancel} once the condition holds}
     *
     * @param condition asked twenty times a second, on any thread; it must not block
     */
    public Rendezvous cancelWhen(BooleanSupplier condition) {
        Objects.requireNonNull(condition, "condition");
        return new Rendezvous(place, parameters, limit, () -> isCancelled.getAsBoolean() || condition.getAsBoolean());
    }

    /** {@return the rank that it joins as} */
    public int getRank() {
        return place.rank();
    }

    /** {@return the number of ranks in the job} */
    public int getSize() {
        return place.size();
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "rank " + getRank() + " of " + getSize()
                + (place.venue() instanceof Venue.Address at ? " at " + at : "");
    }
}
