package limits;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/**
 * Loads that have broken MPI libraries. Each argument names one; each checks its data and prints its figures as
 * {@code name value} lines. It needs an even number of ranks. {@code benchmarks/run limits} judges the figures.
 */
public final class Load {
    private static final double MIB = 1 << 20;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int right = (rank + 1) % size;
    private final int left = (rank + size - 1) % size;

    private Load() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        MPI.InitThread(args, MPI.THREAD_MULTIPLE);
        Load load = new Load();
        for (String name : args) {
            load.world.barrier();
            switch (name) {
                case "flood" -> load.flood(300_000);
                case "deep" -> load.deep(50_000);
                case "comms" -> load.communicators(20_000, 10_000);
                case "virtual" -> load.twins("virtual", Thread.ofVirtual(), 1000, 20);
                case "threads" -> load.twins("threads", Thread.ofPlatform(), 8, 2000);
                case "huge" -> load.huge((1 << 28) + 1);
                case "idle" -> load.idle(5000);
                case "churn" -> load.churn(400);
                default -> throw new IllegalArgumentException("There is no load \"" + name + "\".");
            }
        }
        MPI.Finalize();
    }

    /** Every other rank sends KiB after KiB to rank 0, which comes late and drains one sender at a time. */
    private void flood(int messages) throws IOException, InterruptedException {
        int[] message = new int[256];
        long before = peakBytes();
        if (rank == 0) {
            Thread.sleep(1000);
            for (int source = 1; source < size; source++) {
                for (int i = 0; i < messages; i++) {
                    world.recv(message, message.length, MPI.INT, source, 0);
                    check(message[0] == i * size + source && message[255] == message[0], "flood");
                }
            }
        } else {
            for (int i = 0; i < messages; i++) {
                Arrays.fill(message, i * size + rank);
                world.send(message, message.length, MPI.INT, 0, 0);
            }
        }
        report("flood_growth_mib", (peakBytes() - before) / MIB);
    }

    /** Rank 1 matches rank 0's receives from the last to the first. */
    private void deep(int count) {
        int[] slots = new int[count];
        Request[] receives = new Request[rank == 0 ? count : 0];
        Arrays.setAll(receives, tag -> world.iRecv(MPI.slice(slots, tag), 1, MPI.INT, 1, tag));
        world.barrier();
        double start = MPI.wtime();
        for (int tag = count - 1; rank == 1 && tag >= 0; tag--) {
            world.send(new int[] {-tag}, 1, MPI.INT, 0, tag);
        }
        Request.waitAll(receives);
        report("deep_seconds", MPI.wtime() - start);
        for (int tag = 0; tag < receives.length; tag++) {
            check(slots[tag] == -tag, "deep");
        }
    }

    /** Many communicators come and go, and then many live at once and keep their messages apart. */
    private void communicators(int cycles, int liveCount) {
        for (int i = 0; i < cycles; i++) {
            world.dup().free();
        }
        Intracomm[] live = new Intracomm[liveCount];
        int[] slots = new int[liveCount];
        Request[] receives = new Request[liveCount];
        for (int i = 0; i < liveCount; i++) {
            live[i] = world.dup();
            receives[i] = live[i].iRecv(MPI.slice(slots, i), 1, MPI.INT, left, 0);
        }
        for (int i = liveCount - 1; i >= 0; i--) {
            live[i].send(new int[] {i * size + rank}, 1, MPI.INT, right, 0);
        }
        Request.waitAll(receives);
        for (int i = 0; i < liveCount; i++) {
            check(slots[i] == i * size + left, "comms");
            live[i].free();
        }
        report("comms_live", liveCount);
    }

    /** Each thread plays ping-pong with its twin. Odd ranks start theirs in reverse, so a wait must free its carrier. */
    private void twins(String name, Thread.Builder builder, int count, int trips) throws InterruptedException {
        double start = MPI.wtime();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int tag = rank % 2 == 0 ? i : count - 1 - i;
            threads.add(builder.start(() -> {
                int[] ball = {tag};
                for (int turn = 0; turn < 2 * trips; turn++) {
                    if (turn % 2 == rank % 2) {
                        ball[0] = tag + turn;
                        world.send(ball, 1, MPI.INT, rank ^ 1, tag);
                    } else {
                        world.recv(ball, 1, MPI.INT, rank ^ 1, tag);
                        check(ball[0] == tag + turn, name);
                    }
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        report(name + "_seconds", MPI.wtime() - start);
    }

    /** Broadcasts an array of over 2 GiB. */
    private void huge(int count) throws IOException {
        long[] data = new long[count];
        if (rank == 0) {
            Arrays.setAll(data, i -> ~(long) i);
        }
        world.bcast(data, count, MPI.LONG, 0);
        for (int i = 0; i < count; i++) {
            check(data[i] == ~(long) i, "huge");
        }
        report("huge_over_array_mib", world.allReduce((peakBytes() - 8.0 * count) / MIB, MPI.MAX));
    }

    /** The processor time of all the ranks that wait for rank 0. */
    private void idle(int millis) throws InterruptedException {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        world.barrier();
        long before = system.getProcessCpuTime();
        if (rank == 0) {
            Thread.sleep(millis);
        }
        world.barrier();
        report("idle_cpu_seconds", world.allReduce((system.getProcessCpuTime() - before) / 1e9, MPI.SUM));
    }

    /** Messages of every size, on and off the heap and around a broadcast, while the collector moves the arrays. */
    private void churn(int rounds) throws InterruptedException {
        AtomicBoolean over = new AtomicBoolean();
        Thread collector = Thread.ofPlatform().start(() -> collectUntil(over));
        SplittableRandom plan = new SplittableRandom(1);
        for (int round = 0; round < rounds; round++) {
            int bytes = Math.max(0, (1 << plan.nextInt(22)) + plan.nextInt(-1, 2));
            int root = plan.nextInt(size);
            ByteBuffer shared = fill(allocate(bytes, plan), rank == root ? round : -1);
            ByteBuffer out = fill(allocate(bytes, plan), round * size + rank);
            ByteBuffer in = allocate(bytes, plan);
            Request.waitAll(new Request[] {
                world.iBcast(shared, bytes, MPI.BYTE, root),
                world.iSend(out, bytes, MPI.BYTE, right, round),
                world.iRecv(in, bytes, MPI.BYTE, MPI.ANY_SOURCE, round)
            });
            check(shared.equals(fill(ByteBuffer.allocate(bytes), round)), "churn's broadcast");
            check(in.equals(fill(ByteBuffer.allocate(bytes), round * size + left)), "churn's ring");
        }
        over.set(true);
        collector.join();
        report("churn_rounds", rounds);
    }

    private static void collectUntil(AtomicBoolean over) {
        while (!over.get()) {
            System.gc();
            LockSupport.parkNanos(100_000_000);
        }
    }

    private static ByteBuffer allocate(int bytes, SplittableRandom plan) {
        return plan.nextBoolean() ? ByteBuffer.allocate(bytes) : ByteBuffer.allocateDirect(bytes);
    }

    private static ByteBuffer fill(ByteBuffer buffer, long seed) {
        byte[] noise = new byte[buffer.capacity()];
        new SplittableRandom(seed).nextBytes(noise);
        return buffer.put(0, noise);
    }

    private static long peakBytes() throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(candidate -> candidate.startsWith("VmHWM:"))
                .findFirst()
                .orElseThrow();
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    }

    private void report(String name, double value) {
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "%s %.2f%n", name, value);
        }
    }

    private static void check(boolean right, String load) {
        if (!right) {
            throw new IllegalStateException("wrong data in " + load);
        }
    }
}
