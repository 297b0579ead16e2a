package rdma;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.select.Transports;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import timing.Spread;
import timing.Stopwatch;

/**
 * Times six cases over RDMA in turns with perftest, which the two ranks start on the ports that they use themselves. Prints the
 * median of nine rounds, and their range. The cases are latency, rate, off-heap, arrays, strided and allReduce.
 *
 * <pre>bin/mpiexec --host A,B --mca btl self,rdma benchmarks/rdma/BesidePerftest.java [ROUNDS] [CASE...]</pre>
 */
public final class BesidePerftest {
    private static final int SHORT_BYTES = 8;
    private static final int LONG_BYTES = 4 << 20;
    private static final int LONG_DOUBLES = LONG_BYTES / Double.BYTES;
    private static final int REDUCED_BYTES = 16 << 20;
    private static final int WINDOW = 4;
    private static final Stopwatch STOPWATCH = new Stopwatch(15, 0.5, 9);
    /** perftest takes no fewer. */
    private static final int LEAST_ITERATIONS = 5;

    private static final int CONNECT_TRIES = 100;
    private static final int LONGEST_HOST_NAME = 255;

    /** A test of perftest's, how its figure follows from the seconds of an iteration, and the factor to print it by. */
    private record Test(String tool, int bytes, String output, DoubleUnaryOperator figure, int scale) {}

    private static final Test LATENCY =
            new Test("ib_send_lat", SHORT_BYTES, "latency", seconds -> seconds * 1e6 / 2, 1);
    private static final Test RATE =
            new Test("ib_send_bw", SHORT_BYTES, "message_rate", seconds -> 1e-6 / seconds, 1000);
    private static final Test BANDWIDTH =
            new Test("ib_write_bw", LONG_BYTES, "bandwidth", seconds -> (LONG_BYTES >> 20) / seconds, 1);

    /** Of two ranks, each sends as many bytes as it reduces, and perftest adds up both directions. */
    private static final Test BOTH_WAYS =
            new Test("ib_write_bw -b", REDUCED_BYTES, "bandwidth", seconds -> 2 * (REDUCED_BYTES >> 20) / seconds, 1);

    /** Ours allocates its buffers only if the case is run. */
    private record Case(String name, String title, Test test, Supplier<LongConsumer> ours) {}

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final ByteBuffer word = MPI.newByteBuffer(SHORT_BYTES);
    private final List<String> portOptions = portOptions();
    private final String server = hostOfRankOne();
    private final List<Case> cases = List.of(
            new Case("latency", "8 B latency, us", LATENCY, () -> this::pingPong),
            new Case("rate", "8 B messages, thousands a second", RATE, () -> this::flood),
            new Case(
                    "off-heap",
                    "4 MiB off the heap, MiB/s",
                    BANDWIDTH,
                    () -> stream(() -> MPI.newDoubleBuffer(LONG_DOUBLES), 1)),
            new Case(
                    "arrays",
                    "4 MiB from arrays, MiB/s",
                    BANDWIDTH,
                    () -> stream(() -> DoubleBuffer.allocate(LONG_DOUBLES), 1)),
            new Case(
                    "strided",
                    "4 MiB of every second double, from arrays, MiB/s",
                    BANDWIDTH,
                    () -> stream(() -> DoubleBuffer.allocate(2 * LONG_DOUBLES), 2)),
            new Case("allReduce", "16 MiB allReduce of arrays, MiB/s on the wire", BOTH_WAYS, this::allReduce));

    private BesidePerftest() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        if (world.getSize() != 2 || !world.getTransport(1 - world.getRank()).equals("rdma")) {
            throw new IllegalArgumentException("Run this on two ranks, with --mca btl self,rdma.");
        }
        List<String> wanted = new ArrayList<>(List.of(args));
        boolean counted = args.length > 0 && args[0].matches("[1-9][0-9]*");
        int rounds = counted ? Integer.parseInt(wanted.removeFirst()) : STOPWATCH.batches();
        BesidePerftest bench = new BesidePerftest();
        List<String> names = bench.cases.stream().map(Case::name).toList();
        if (!names.containsAll(wanted)) {
            throw new IllegalArgumentException("The cases are " + names + ", not " + wanted + ".");
        }
        for (Case each : bench.cases) {
            if (wanted.isEmpty() || wanted.contains(each.name)) {
                bench.compare(each.title, rounds, each.ours.get(), each.test);
            }
        }
        MPI.Finalize();
    }

    private void compare(String title, int rounds, LongConsumer ours, Test test) throws Exception {
        long iterations = Math.max(LEAST_ITERATIONS, STOPWATCH.warmUp(ours));
        String command = "%s -s %d -n %d --output %s".formatted(test.tool, test.bytes, iterations, test.output);
        double[] verba = new double[rounds];
        double[] theirs = new double[rounds];
        double[] ratios = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            verba[round] =
                    test.scale * test.figure.applyAsDouble(Stopwatch.seconds(ours, iterations) / (double) iterations);
            theirs[round] = test.scale * perftest(List.of(command.split(" ")));
            ratios[round] = verba[round] / theirs[round];
        }
        if (rank == 0) {
            System.out.printf(
                    "%s: Verba %s, %s %s, ratio %s%n",
                    title, Spread.of(verba), test.tool, Spread.of(theirs), Spread.of(ratios));
        }
    }

    private void pingPong(long iterations) {
        for (long i = 0; i < 2 * iterations; i++) {
            pass(i % 2 == rank, i);
        }
    }

    private void flood(long iterations) {
        for (long i = 0; i < iterations; i++) {
            pass(rank == 0, i);
        }
        world.barrier();
    }

    private void pass(boolean sending, long value) {
        if (sending) {
            world.send(word.putLong(0, value), SHORT_BYTES, MPI.BYTE, 1 - rank, 0);
        } else {
            world.recv(word, SHORT_BYTES, MPI.BYTE, 1 - rank, 0);
            expect(value, word.getLong(0));
        }
    }

    /** Both ends have the same layout. */
    private LongConsumer stream(Supplier<DoubleBuffer> allocator, int stride) {
        DoubleBuffer[] buffers = Stream.generate(allocator).limit(WINDOW).toArray(DoubleBuffer[]::new);
        Datatype type = Datatype.createVector(LONG_DOUBLES, 1, stride, MPI.DOUBLE);
        type.commit();
        int last = (LONG_DOUBLES - 1) * stride;
        Request[] requests = new Request[WINDOW];
        return iterations -> {
            for (long i = 0; i < iterations + WINDOW; i++) {
                int slot = (int) (i % WINDOW);
                if (i >= WINDOW) {
                    requests[slot].waitFor();
                    expect(i - WINDOW + 1, (long) buffers[slot].get(last));
                }
                if (i < iterations) {
                    requests[slot] = rank == 0
                            ? world.iSend(buffers[slot].put(last, (double) (i + 1)), 1, type, 1, 0)
                            : world.iRecv(buffers[slot], 1, type, 0, 0);
                }
            }
            world.barrier();
        };
    }

    private LongConsumer allReduce() {
        double[] terms = new double[REDUCED_BYTES / Double.BYTES];
        double[] sums = new double[terms.length];
        Arrays.setAll(terms, i -> i + rank);
        return iterations -> {
            for (long i = 0; i < iterations; i++) {
                terms[0] = (double) (i + rank);
                world.allReduce(terms, sums, terms.length, MPI.DOUBLE, MPI.SUM);
                expect(2 * i + 1, (long) sums[0]);
                expect(2L * terms.length - 1, (long) sums[terms.length - 1]);
            }
        };
    }

    private static void expect(long expected, long actual) {
        if (expected != actual) {
            throw new AssertionError("message " + expected + " holds " + actual);
        }
    }

    /** Rank 1 runs the server. Rank 0 runs the client, until the server is there, and returns its figure. */
    private double perftest(List<String> test) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(test);
        command.addAll(portOptions);
        if (rank == 0) {
            command.add(server);
        }
        for (int tries = 1; ; tries++) {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (process.waitFor() == 0) {
                return rank == 0 ? Double.parseDouble(said.lines().toList().getLast()) : Double.NaN;
            }
            if (rank == 1 || tries == CONNECT_TRIES || !said.contains("Couldn't connect")) {
                throw new IOException(String.join(" ", command) + " failed:\n" + said);
            }
            Thread.sleep(100);
        }
    }

    private static List<String> portOptions() {
        Params params = Params.load();
        String port = Transports.probeAll(params).stream()
                .filter(transport -> transport.name().equals("rdma"))
                .findFirst()
                .orElseThrow()
                .details()
                .getFirst();
        Matcher parts =
                Pattern.compile("(\\S+):(\\d+), (\\w+).*GID index (\\d+).*").matcher(port);
        if (!parts.matches()) {
            throw new IllegalStateException("no port in: " + port);
        }
        List<String> options = new ArrayList<>(List.of("-F", "-d", parts.group(1), "-i", parts.group(2)));
        if (parts.group(3).equals("RoCE")) {
            options.addAll(List.of("-x", parts.group(4)));
        }
        return options;
    }

    private String hostOfRankOne() {
        char[] name = Arrays.copyOf(MPI.getProcessorName().toCharArray(), LONGEST_HOST_NAME);
        world.bcast(name, name.length, MPI.CHAR, 1);
        return new String(name).trim();
    }
}
