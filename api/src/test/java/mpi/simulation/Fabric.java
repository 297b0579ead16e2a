package mpi.simulation;

import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Network;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A network in memory that delays, fills up and interleaves peers. The seed draws its sizes and abilities. */
public final class Fabric {
    /** The share of a direct message that its receiver reads. */
    enum Direct {
        NONE,
        READ,
        WRITE,
        BOTH
    }

    final Scheduler scheduler;
    final SplittableRandom random;
    final LinkLimits limits;
    final int framesInFlight;
    final Direct direct;
    final int directMinBytes;
    final int minPieceBytes;

    /** Whether frames stay at the sender until it is polled again, as they do behind a full socket. */
    final boolean lingers;

    /** Is told of each thing that a rank asks of its network, and may throw. */
    public interface Saboteur {
        /** The sink is null unless the rank is polling. */
        void step(int rank, FrameSink sink);
    }

    public Saboteur saboteur = (_, _) -> {};

    private final Endpoint[] endpoints;

    /** No fragment is smaller than the given size, so that a test with long messages stays quick. */
    public Fabric(int ranks, int leastFragmentBytes, Scheduler scheduler, SplittableRandom random) {
        this.scheduler = scheduler;
        this.random = random;
        int fragmentBytes = leastFragmentBytes + random.nextInt(1 << random.nextInt(4, 13));
        limits = new LinkLimits(
                random.nextInt(8) == 0 ? 0 : random.nextInt(fragmentBytes + 1),
                random.nextInt(leastFragmentBytes, fragmentBytes + 1),
                fragmentBytes);
        framesInFlight = 1 + random.nextInt(1 << random.nextInt(6));
        direct = Direct.values()[random.nextInt(Direct.values().length)];
        directMinBytes = 1 + random.nextInt(2 * fragmentBytes);
        minPieceBytes = directMinBytes % 2 == 0 ? 0 : fragmentBytes;
        lingers = random.nextBoolean();
        endpoints = new Endpoint[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            endpoints[rank] = new Endpoint(this, rank);
        }
    }

    public Network network(int rank) {
        return endpoints[rank];
    }

    /** {@return what tells the rank of deaths, each at a moment that the seed draws} */
    public Deaths deaths(int rank) {
        return endpoints[rank];
    }

    /** Stops the calling rank where it is. What it has put on the wires may or may not arrive. */
    public void kill(int rank) {
        endpoints[rank].dead = true;
        for (Endpoint other : endpoints) {
            other.untoldDeaths.add(rank);
            scheduler.wake(other.rank);
        }
        scheduler.allowLeaps(12);
        throw new Scheduler.Killed();
    }

    /** {@return the length of the longest chain of frames, each sent after the one before had arrived} */
    public int rounds() {
        return Arrays.stream(endpoints)
                .mapToInt(endpoint -> endpoint.round)
                .max()
                .orElseThrow();
    }

    Endpoint endpoint(int rank) {
        return endpoints[rank];
    }

    /** {@return how many registrations have not been released} */
    public int openRegistrations() {
        int open = 0;
        for (Endpoint endpoint : endpoints) {
            open += endpoint.dead ? 0 : endpoint.registered.size();
        }
        return open;
    }

    @Override
    public String toString() {
        return limits + ", " + framesInFlight + " frames in flight, direct " + direct + " from " + directMinBytes
                + ", pieces from " + minPieceBytes + (lingers ? ", lingering" : "");
    }
}
