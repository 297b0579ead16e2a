package dev.verba.tests.api;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import dev.verba.tests.support.Command;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.Span;
import mpi.Status;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What spans promise that only a job of its own can show. */
@Tag("slow")
class SpanJobsTest {
    static final class Huge {
        private static final long COUNT = (1L << 31) + 5;

        private Huge() {}

        public static void main(String[] args) {
            try (Library library = MPI.start(args);
                    Arena arena = Arena.ofConfined()) {
                Intracomm world = library.world();
                MemorySegment bytes = arena.allocate(COUNT);
                Span all = Span.of(bytes, COUNT, MPI.BYTE);
                if (world.getRank() == 0) {
                    bytes.set(JAVA_BYTE, COUNT - 1, (byte) 7);
                    world.send(all, 1, 0);
                } else {
                    Status status = world.recv(all, 0, 0);
                    System.out.println(status.getLongCount(MPI.BYTE) + " " + status.getCount(MPI.BYTE));
                }
                world.allReduce(all, MPI.SUM);
                world.allGatherv(all, new long[] {1, 0}, new long[] {COUNT - 1, 0});
                System.out.println(bytes.get(JAVA_BYTE, COUNT - 1));
            }
        }
    }

    @Test
    void countsGoPastAnInt() {
        assertEquals(
                List.of("14", "14", "2147483653 " + MPI.UNDEFINED),
                Command.job(2, Huge.class).run().expectStatus(0).sortedLines());
    }

    /** Repeats blocking calls until the JIT has made a whole round of them allocate nothing. */
    static final class Frugal {
        private static final int CALLS = 10_000;
        private static final int MAX_ROUNDS = 300;

        private Frugal() {}

        public static void main(String[] args) {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            try (Library library = MPI.start(args)) {
                double[] in = new double[8];
                double[] out = new double[8];
                long bytes = Long.MAX_VALUE;
                for (int round = 0; round < MAX_ROUNDS && bytes >= CALLS; round++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int i = 0; i < CALLS; i++) {
                        step(library.world(), in, out, i & 3);
                    }
                    bytes = threads.getCurrentThreadAllocatedBytes() - before;
                }
                System.out.println(bytes / CALLS + " bytes a step");
            }
        }

        private static void step(Intracomm world, double[] in, double[] out, int from) {
            world.send(Span.of(in, from, 2), MPI.PROC_NULL, 0);
            world.bcast(Span.of(in), 0);
            world.allReduce(Span.of(in, from, 2), Span.of(out, from, 2), MPI.SUM);
            world.allGather(Span.of(in, from, 2), Span.of(out, from, 2));
        }
    }

    @Test
    void theJitRemovesTheSpansOfBlockingCalls() {
        assertEquals(
                List.of("0 bytes a step"),
                Command.job(1, Frugal.class)
                        .variable("VERBA_JAVA_OPTIONS", "-XX:TieredStopAtLevel=4")
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }
}
