package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * A seed draws a job, its calls and a fault that strikes one rank at some step. Each call must then give an error or the
 * right result on every rank, or the job must end and say why. {@code tests/soak} runs it with fresh seeds.
 */
class FaultInjectionTest {
    private static final int SEEDS = Integer.getInteger("verba.seeds", 150);
    private static final int CALLS = 6;

    private enum Call {
        RING,
        BROADCAST,
        ALL_REDUCE,
        REDUCE,
        SCAN,
        REDUCE_SCATTER,
        ALL_GATHER,
        ALL_TO_ALL,
        GATHER,
        PUT,
        GET,
        ACCUMULATE
    }

    private enum Mishap {
        NONE,
        CLOSED_BEFORE,
        CLOSED_DURING,
        OPERATION_THROWS
    }

    private static final class Deliberate extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Runs the seeds, of which enough must say that their fault has struck. */
    private static void expectStrikes(LongPredicate run) {
        long struck = LongStream.range(Cluster.FIRST_SEED, Cluster.FIRST_SEED + SEEDS)
                .filter(run)
                .count();
        assertTrue(struck >= SEEDS / 4, "only " + struck + " of " + SEEDS + " faults struck");
    }

    private static Cluster cluster(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int hosts = 1 + random.nextInt(3);
        return Cluster.simulated(2 + random.nextInt(5)).seed(seed).onHosts(rank -> rank % hosts);
    }

    private static void expectSurvival(Mishap mishap) {
        expectStrikes(seed -> {
            AtomicInteger errors = new AtomicInteger();
            cluster(seed).run(world -> errors.addAndGet(play(world, seed, mishap)));
            return errors.get() > 0;
        });
    }

    @Test
    void aBufferThatIsClosedBeforeACollective() {
        expectSurvival(Mishap.CLOSED_BEFORE);
    }

    @Test
    void aBufferThatIsClosedAtAnyStep() {
        expectSurvival(Mishap.CLOSED_DURING);
    }

    @Test
    void anOperationThatThrowsAtAnyStep() {
        expectSurvival(Mishap.OPERATION_THROWS);
    }

    private interface Blow {
        /** {@return whether it could strike here} */
        boolean strike(FrameSink sink);
    }

    /** {@return whether the blow has fallen, on rank 1} The job must then have ended with these words. */
    private static boolean expectEnd(long seed, Blow blow, String... words) {
        AtomicInteger steps = new AtomicInteger(new SplittableRandom(~seed).nextInt(1 << (1 + seed % 9)));
        boolean[] armed = {false};
        Cluster cluster = cluster(seed).sabotagedBy((rank, sink) -> {
            if (rank == 1 && armed[0] && steps.decrementAndGet() < 0) {
                armed[0] = false;
                armed[0] = !blow.strike(sink);
            }
        });
        try {
            cluster.run(world -> {
                armed[0] |= world.getRank() == 1;
                try {
                    assertEquals(0, play(world, seed, Mishap.NONE));
                } catch (VirtualMachineError swallowed) {
                    throw new AssertionError("the program could have gone on", swallowed);
                }
                if (world.getRank() == 1) {
                    assertTrue(armed[0], "the job has gone on");
                    armed[0] = false;
                }
            });
            return false;
        } catch (AssertionError failure) {
            JobAbortedError end = assertInstanceOf(JobAbortedError.class, failure.getCause(), failure::getMessage);
            for (String word : words) {
                assertTrue(end.getMessage().contains(word), failure::getMessage);
            }
            return true;
        }
    }

    @Test
    void anErrorAtAnyStepEndsTheJobWithTheRankAndAStack() {
        expectStrikes(seed -> {
            Error error = List.of(new OutOfMemoryError("x"), new StackOverflowError("y"), new InternalError("z"))
                    .get(Math.floorMod(seed, 3));
            Blow blow = _ -> {
                throw error;
            };
            return expectEnd(seed, blow, "[verba] rank 1", error.toString(), "\tat mpi.FaultInjectionTest");
        });
    }

    @Test
    void aLinkThatFailsAtAnyStepEndsTheJobAndIsNamed() {
        Blow blow = sink -> {
            if (sink != null) {
                sink.onLinkFailure(0, new LinkFailure(false, "its cable is cut"));
            }
            return sink != null;
        };
        expectStrikes(seed -> expectEnd(seed, blow, "[verba] rank 1: cannot reach rank 0: its cable is cut"));
    }

    /** {@return how many calls have failed on this rank} The last call has no mishap, and must work. */
    private static int play(Intracomm world, long seed, Mishap mishap) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Freeing> arenas = new ArrayList<>();
        int errors = 0;
        for (int call = 0; call < CALLS; call++) {
            Step step = new Step(world, random, call == CALLS - 1 ? Mishap.NONE : mishap);
            arenas.add(step.arena);
            errors += step.run() ? 0 : 1;
        }
        world.barrier();
        arenas.forEach(Freeing::expectUntouchedSinceClosing);
        return errors;
    }

    /** One call on one rank. All ranks draw the same numbers. */
    private static final class Step {
        final Intracomm world;
        final int rank;
        final int size;
        final Call call;
        final Mishap mishap;
        final boolean victim;
        final int count;
        final int root;
        final int salt;
        final int delay;
        final Freeing arena;
        final Op sum;
        int invocations;

        Step(Intracomm world, SplittableRandom random, Mishap mishap) {
            this.world = world;
            this.mishap = mishap;
            rank = world.getRank();
            size = world.getSize();
            call = switch (mishap) {
                case CLOSED_BEFORE -> draw(random, Call.BROADCAST, Call.GATHER);
                case OPERATION_THROWS -> draw(random, Call.ALL_REDUCE, Call.REDUCE_SCATTER);
                case NONE, CLOSED_DURING -> draw(random, Call.RING, Call.ACCUMULATE);
            };
            victim = random.nextInt(size) == rank;
            count = 1 + random.nextInt(1 << random.nextInt(10));
            root = random.nextInt(size);
            salt = random.nextInt(1000);
            delay = random.nextInt(1 << random.nextInt(7));
            arena = new Freeing((random.nextInt() >> rank & 1) == 0);
            sum = random.nextBoolean() || mishap == Mishap.OPERATION_THROWS
                    ? Op.ofInts(this::add, random.nextBoolean())
                    : MPI.SUM;
        }

        private static Call draw(SplittableRandom random, Call first, Call last) {
            return Call.values()[random.nextInt(first.ordinal(), last.ordinal() + 1)];
        }

        private int add(int left, int right) {
            if (victim && mishap == Mishap.OPERATION_THROWS && invocations++ == delay) {
                throw new Deliberate();
            }
            return left + right;
        }

        private int valueOf(int owner, int index) {
            return 1 + salt + 1009 * owner + 7 * index;
        }

        private int sumOf(int ranks, int index) {
            return IntStream.range(0, ranks).map(other -> valueOf(other, index)).sum();
        }

        /** {@return whether it has succeeded} Once the job has ended, it makes no further call. */
        boolean run() {
            try {
                MemorySegment in = arena.ints(count * size, index -> valueOf(rank, index));
                MemorySegment out = arena.ints(count * size, _ -> -1);
                if (call.compareTo(Call.PUT) >= 0) {
                    access(in, out);
                } else {
                    communicate(in, out);
                }
                arena.close();
                return true;
            } catch (MPIException | Deliberate error) {
                arena.close();
                assertTrue(mishap != Mishap.NONE, error::toString);
                if (error instanceof MPIException known) {
                    int expected = mishap == Mishap.OPERATION_THROWS ? MPI.ERR_OP : MPI.ERR_BUFFER;
                    assertEquals(expected, known.getErrorClass(), known::getMessage);
                }
                return false;
            }
        }

        private void communicate(MemorySegment in, MemorySegment out) {
            if (victim && mishap == Mishap.CLOSED_BEFORE) {
                arena.close();
            }
            int left = (rank + size - 1) % size;
            Datatype type = MPI.INT;
            MemorySegment cast = rank == root ? in : out;
            Request sent = call == Call.RING ? world.iSend(in, count, type, (rank + 1) % size, 0) : MPI.REQUEST_NULL;
            Request request = switch (call) {
                case RING -> world.iRecv(out, count, type, left, 0);
                case BROADCAST -> world.iBcast(cast, count, type, root);
                case ALL_REDUCE -> world.iAllReduce(in, out, count, type, sum);
                case REDUCE -> world.iReduce(in, out, count, type, sum, root);
                case SCAN -> world.iScan(in, out, count, type, sum);
                case REDUCE_SCATTER -> world.iReduceScatterBlock(in, out, count, type, sum);
                case ALL_GATHER -> world.iAllGather(in, count, type, out, count, type);
                case ALL_TO_ALL -> world.iAllToAll(in, count, type, out, count, type);
                default -> world.iGather(in, count, type, out, count, type, root);
            };
            closeAfterSomePolls();
            try {
                request.waitFor();
            } catch (MPIException error) {
                sent.waitFor();
                throw error;
            }
            sent.waitFor();
            int all = count * size;
            switch (call) {
                case RING -> expect(out, count, index -> valueOf(left, index));
                case BROADCAST -> expect(cast, count, index -> valueOf(root, index));
                case ALL_REDUCE -> expect(out, count, index -> sumOf(size, index));
                case REDUCE -> expect(out, rank == root ? count : 0, index -> sumOf(size, index));
                case SCAN -> expect(out, count, index -> sumOf(rank + 1, index));
                case REDUCE_SCATTER -> expect(out, count, index -> sumOf(size, rank * count + index));
                case ALL_GATHER -> expect(out, all, index -> valueOf(index / count, index % count));
                case ALL_TO_ALL -> expect(out, all, index -> valueOf(index / count, rank * count + index % count));
                default -> expect(out, rank == root ? all : 0, index -> valueOf(index / count, index % count));
            }
        }

        /** Each rank accesses its right neighbour's window, with a buffer that may be closed. */
        private void access(MemorySegment in, MemorySegment out) {
            int left = (rank + size - 1) % size;
            int right = (rank + 1) % size;
            // No card can be told that a window's memory has gone, so the window that is closed is a confined one.
            Freeing home = new Freeing(true);
            MemorySegment window = home.ints(count, index -> valueOf(-rank - 1, index));
            Win win = new Win(window, 4L * count, 4, MPI.INFO_NULL, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            win.fence(0);
            switch (call) {
                case PUT -> win.put(in, count, MPI.INT, right, 0, count, MPI.INT);
                case GET -> win.get(out, count, MPI.INT, right, 0, count, MPI.INT);
                default -> win.accumulate(in, count, MPI.INT, right, 0, count, MPI.INT, MPI.SUM);
            }
            closeAfterSomePolls();
            if (!arena.isOpen() && salt % 2 == 0) {
                home.close();
            }
            MPIException error = null;
            try {
                win.fence(0);
            } catch (MPIException e) {
                error = e;
            }
            boolean leftFailed = world.allGather(error == null ? 0 : 1)[left] == 1;
            win.free();
            if (call != Call.GET && !leftFailed) {
                int times = call == Call.PUT ? 0 : 1;
                expect(window, count, index -> valueOf(left, index) + times * valueOf(-rank - 1, index));
            }
            if (!home.isOpen()) {
                home.expectUntouchedSinceClosing();
            }
            if (error != null) {
                throw error;
            }
            expect(out, call == Call.GET ? count : 0, index -> valueOf(-right - 1, index));
        }

        private void closeAfterSomePolls() {
            if (victim && mishap == Mishap.CLOSED_DURING) {
                for (int poll = 0; poll < delay; poll++) {
                    world.iProbe(rank, 99);
                }
                arena.close();
            }
        }

        private void expect(MemorySegment memory, int length, IntUnaryOperator valueAt) {
            if (memory.scope().isAlive()) {
                int[] found = memory.asSlice(0, 4L * length).toArray(JAVA_INT);
                assertArrayEquals(Ints.array(length, valueAt), found, call + " has succeeded with wrong data");
            }
        }
    }
}
