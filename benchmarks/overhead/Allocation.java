package overhead;

import com.sun.management.ThreadMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Status;
import mpi.ThreadRanks;
import mpi.ToolInfo;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The bytes that a blocking call allocates. Two ranks are threads of this JVM, so that null verbs can link them and the
 * GC profiler sees both. Each rank also reads its own thread's count, which tells a send from a receive and has none of
 * JMH's own allocation in it. One JVM runs every case, so the JIT has seen them all. Run by {@code allocation}.
 */
public class Allocation {
    private static final int WARM_UP_ITERATIONS = 2;
    private static final int ITERATIONS = 3;
    /** Inline on a card, in one frame, and in several fragments. */
    private static final List<Integer> SIZES = List.of(8, 1 << 10, 128 << 10);
    /** Null verbs cannot refuse a message, so no rank may get further ahead than there are receive buffers. */
    private static final int CALLS_BETWEEN_BARRIERS = 32;
    /** In an iteration. JMH's own allocation, spread over so many, is about half a byte. */
    private static final int CALLS = 20_000;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    /** Where JMH's thread and the ranks meet, before and after each iteration. */
    private static final Phaser MEETING = new Phaser(3);
    /** For each rank, the fewest bytes that it allocated in an iteration of this case. */
    private static final long[] FEWEST_BYTES = new long[2];

    private static volatile Case current;

    /** Keeps the JIT from doing without a status, so that exactly one can be allowed for. */
    public static Status lastStatus;

    private enum Call {
        SEND_RECV,
        SWAP,
        BARRIER,
        BCAST,
        REDUCE,
        ALL_REDUCE,
        GATHER,
        SCATTER,
        ALL_GATHER,
        ALL_TO_ALL
    }

    private record Case(Call call, boolean heap, int bytes) {
        int statuses() {
            return switch (call) {
                case SEND_RECV -> 1;
                case SWAP -> 2;
                default -> 0;
            };
        }

        boolean isWanted() {
            return switch (call) {
                case SEND_RECV -> true;
                case BARRIER -> heap && bytes == SIZES.getFirst();
                default -> bytes < SIZES.getLast();
            };
        }
    }

    @Benchmark
    public void iteration() {
        MEETING.arriveAndAwaitAdvance();
        MEETING.arriveAndAwaitAdvance();
    }

    /** Takes the transport. The status is 1 if a call allocates. */
    public static void main(String[] args) throws Throwable {
        String transport = args[0];
        long statusBytes = statusBytes();
        CompletableFuture<Integer> allocating = CompletableFuture.supplyAsync(() -> {
            try {
                return profileAll(transport, statusBytes);
            } finally {
                MEETING.forceTermination();
            }
        });
        ThreadRanks.of(2)
                .with("btl", "self," + transport)
                .within(Duration.ofMinutes(10))
                .run(world -> new Rank(world, transport).serve());
        int failures = allocating.join();
        System.out.println("Under one byte a call, the GC profiler shows JMH's own allocation.");
        System.out.printf("The links' counters show that %s carried the data.%n", transport);
        System.out.printf("Cases that allocate: %d%n%n", failures);
        System.exit(failures == 0 ? 0 : 1);
    }

    /** {@return the size of a status, and of nothing else that a receive might make} */
    private static long statusBytes() throws Throwable {
        MethodHandle empty = MethodHandles.privateLookupIn(Status.class, MethodHandles.lookup())
                .findStatic(Status.class, "empty", MethodType.methodType(Status.class));
        long fewest = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 3; attempt++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            lastStatus = (Status) empty.invokeExact();
            fewest = Math.min(fewest, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        return fewest;
    }

    /** {@return how many cases allocate} */
    private static int profileAll(String transport, long statusBytes) {
        System.out.printf(
                "Bytes a call over %s. Rank 0 sends, or is the root. A Status has %d.%n", transport, statusBytes);
        System.out.printf("%-11s %-7s %7s %12s %9s %9s%n", "call", "buffer", "size", "GC profiler", "rank 0", "rank 1");
        int allocating = 0;
        for (Call call : Call.values()) {
            for (int bytes : SIZES) {
                for (boolean heap : new boolean[] {true, false}) {
                    Case next = new Case(call, heap, bytes);
                    if (next.isWanted() && allocates(next, next.statuses() * statusBytes)) {
                        allocating++;
                    }
                }
            }
        }
        return allocating;
    }

    private static boolean allocates(Case next, long allowedBytes) {
        current = next;
        Arrays.fill(FEWEST_BYTES, Long.MAX_VALUE);
        double profiled = profile();
        // Statuses are kept, so they are made: a profiler that saw nothing would miss them too.
        if (profiled < allowedBytes) {
            throw new IllegalStateException(
                    "The GC profiler missed the ranks' statuses: it saw " + profiled + " bytes.");
        }
        boolean allocates = profiled >= allowedBytes + 1 || FEWEST_BYTES[0] + FEWEST_BYTES[1] > allowedBytes * CALLS;
        System.out.printf(
                Locale.ROOT,
                "%-11s %-7s %7d %12.2f %9.2f %9.2f%s%n",
                next.call().name().toLowerCase(Locale.ROOT),
                next.heap() ? "heap" : "direct",
                next.call() == Call.BARRIER ? 0 : next.bytes(),
                profiled,
                (double) FEWEST_BYTES[0] / CALLS,
                (double) FEWEST_BYTES[1] / CALLS,
                allocates ? "  ALLOCATES" : "");
        return allocates;
    }

    /** {@return the bytes a call in the best iteration} A pool that grows once spoils only one. */
    private static double profile() {
        var options = new OptionsBuilder()
                .include(Allocation.class.getName())
                .mode(Mode.SingleShotTime)
                .operationsPerInvocation(CALLS)
                .warmupIterations(WARM_UP_ITERATIONS)
                .measurementIterations(ITERATIONS)
                .addProfiler(GCProfiler.class)
                .forks(0)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        try {
            return new Runner(options.build())
                    .runSingle()
                    .getSecondaryResults()
                    .get("gc.alloc.rate.norm")
                    .getStatistics()
                    .getMin();
        } catch (RunnerException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class Rank {
        private static final int LONGS = SIZES.getLast() / Long.BYTES;

        private final Intracomm world;
        private final String transport;
        private final int rank;
        private final LongBuffer[] heap = {LongBuffer.allocate(LONGS), LongBuffer.allocate(LONGS)};
        private final LongBuffer[] direct = {MPI.newLongBuffer(LONGS), MPI.newLongBuffer(LONGS)};

        Rank(Intracomm world, String transport) {
            this.world = world;
            this.transport = transport;
            rank = world.getRank();
            for (int i = 0; i < LONGS; i++) {
                heap[0].put(i, rank + 1);
                direct[0].put(i, rank + 1);
            }
        }

        void serve() {
            while (MEETING.arriveAndAwaitAdvance() >= 0) {
                iterate(current);
                MEETING.arriveAndAwaitAdvance();
            }
        }

        private void iterate(Case next) {
            LongBuffer[] buffers = next.heap() ? heap : direct;
            Object out = next.heap() ? buffers[0].array() : buffers[0];
            Object in = next.heap() ? buffers[1].array() : buffers[1];
            int count = next.bytes() / Long.BYTES;
            // The last of the other rank's block, where each rank has one.
            int last = count - 1 + (isRow(next.call()) ? (1 - rank) * count : 0);
            buffers[1].put(last, 0);
            long carried = carriedBytes();

            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 1; i <= CALLS; i++) {
                call(next.call(), out, in, count);
                if (i % CALLS_BETWEEN_BARRIERS == 0) {
                    world.barrier();
                }
            }
            FEWEST_BYTES[rank] = Math.min(FEWEST_BYTES[rank], THREADS.getCurrentThreadAllocatedBytes() - before);

            carried = world.allReduce(carriedBytes() - carried, MPI.SUM);
            if (next.call() != Call.BARRIER && carried < (long) CALLS * next.bytes()) {
                throw new IllegalStateException(transport + " carried only " + carried + " bytes of " + next);
            }
            if (buffers[1].get(last) != expected(next.call())) {
                throw new IllegalStateException("wrong data in " + next);
            }
        }

        private void call(Call call, Object out, Object in, int count) {
            switch (call) {
                case SEND_RECV -> {
                    if (rank == 0) {
                        world.send(out, count, MPI.LONG, 1, 0);
                    } else {
                        lastStatus = world.recv(in, count, MPI.LONG, 0, 0);
                    }
                }
                case SWAP ->
                    lastStatus = world.sendRecv(out, count, MPI.LONG, 1 - rank, 0, in, count, MPI.LONG, 1 - rank, 0);
                case BARRIER -> world.barrier();
                case BCAST -> world.bcast(rank == 0 ? out : in, count, MPI.LONG, 0);
                case REDUCE -> world.reduce(out, in, count, MPI.LONG, MPI.SUM, 0);
                case ALL_REDUCE -> world.allReduce(out, in, count, MPI.LONG, MPI.SUM);
                case GATHER -> world.gather(out, count, MPI.LONG, in, count, MPI.LONG, 0);
                case SCATTER -> world.scatter(out, count, MPI.LONG, in, count, MPI.LONG, 0);
                case ALL_GATHER -> world.allGather(out, count, MPI.LONG, in, count, MPI.LONG);
                case ALL_TO_ALL -> world.allToAll(out, count, MPI.LONG, in, count, MPI.LONG);
            }
        }

        private static boolean isRow(Call call) {
            return call == Call.GATHER || call == Call.ALL_GATHER || call == Call.ALL_TO_ALL;
        }

        /** Rank 0 gives ones, and rank 1 twos. */
        private long expected(Call call) {
            return switch (call) {
                case BARRIER -> 0;
                case SEND_RECV, BCAST -> rank == 0 ? 0 : 1;
                case SWAP -> 2 - rank;
                case REDUCE -> rank == 0 ? 3 : 0;
                case ALL_REDUCE -> 3;
                case GATHER -> rank == 0 ? 2 : 0;
                case SCATTER -> 1;
                case ALL_GATHER, ALL_TO_ALL -> rank == 0 ? 2 : 1;
            };
        }

        /** {@return the payload that this rank has sent over the transport under test} */
        private long carriedBytes() {
            return ToolInfo.links().stream()
                    .filter(link -> link.transport().equals(transport))
                    .mapToLong(ToolInfo.Link::sentBytes)
                    .sum();
        }
    }
}
