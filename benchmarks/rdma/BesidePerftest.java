package rdma;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.select.Transports;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import timing.Spread;
import timing.Stopwatch;

/**
 * Times our latency and bandwidth over RDMA in turns with perftest's {@code ib_send_lat} and {@code ib_write_bw}, which
 * the two ranks start on the ports that they use themselves. Prints the median of nine rounds, and their range.
 *
 * <pre>bin/mpiexec --host A,B --mca btl self,rdma benchmarks/rdma/BesidePerftest.java [ROUNDS]</pre>
 */
public final class BesidePerftest {
    private static final int SHORT_BYTES = 8;
    private static final int LONG_BYTES = 4 << 20;
    private static final int WINDOW = 4;
    private static final Stopwatch STOPWATCH = new Stopwatch(15, 0.5, 9);
    /** perftest takes no fewer. */
    private static final int LEAST_ITERATIONS = 5;

    private static final int CONNECT_TRIES = 100;
    private static final int LONGEST_HOST_NAME = 255;

    /** A test of perftest's, and how its figure follows from the seconds of an iteration. */
    private record Test(String tool, int bytes, String output, DoubleUnaryOperator figure) {}

    private static final Test LATENCY = new Test("ib_send_lat", SHORT_BYTES, "latency", seconds -> seconds * 1e6 / 2);
    private static final Test BANDWIDTH =
            new Test("ib_write_bw", LONG_BYTES, "bandwidth", seconds -> (LONG_BYTES >> 20) / seconds);

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final ByteBuffer[] buffers = new ByteBuffer[WINDOW];
    private final List<String> portOptions = portOptions();
    private final String server = hostOfRankOne();

    private BesidePerftest() {
        Arrays.setAll(buffers, _ -> MPI.newByteBuffer(LONG_BYTES));
    }

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        if (world.getSize() != 2 || !world.getTransport(1 - world.getRank()).equals("rdma")) {
            throw new IllegalArgumentException("Run this on two ranks, with --mca btl self,rdma.");
        }
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : STOPWATCH.batches();
        BesidePerftest bench = new BesidePerftest();
        bench.compare("8 B latency, us", rounds, bench::pingPong, LATENCY);
        bench.compare("4 MiB bandwidth off the heap, MiB/s", rounds, bench::stream, BANDWIDTH);
        Arrays.setAll(bench.buffers, _ -> ByteBuffer.wrap(new byte[LONG_BYTES]));
        bench.compare("4 MiB bandwidth from arrays, MiB/s", rounds, bench::stream, BANDWIDTH);
        MPI.Finalize();
    }

    private void compare(String title, int rounds, LongConsumer ours, Test test) throws Exception {
        long iterations = Math.max(LEAST_ITERATIONS, STOPWATCH.warmUp(ours));
        double[] verba = new double[rounds];
        double[] theirs = new double[rounds];
        double[] ratios = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            verba[round] = test.figure.applyAsDouble(Stopwatch.seconds(ours, iterations) / (double) iterations);
            theirs[round] =
                    perftest(List.of(test.tool, "-s", "" + test.bytes, "-n", "" + iterations, "--output", test.output));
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
            if (i % 2 == rank) {
                world.send(buffers[0].putLong(0, i), SHORT_BYTES, MPI.BYTE, 1 - rank, 0);
            } else {
                world.recv(buffers[0], SHORT_BYTES, MPI.BYTE, 1 - rank, 0);
                expect(i, buffers[0].getLong(0));
            }
        }
    }

    private void stream(long iterations) {
        int last = LONG_BYTES - Long.BYTES;
        Request[] requests = new Request[WINDOW];
        for (long i = 0; i < iterations + WINDOW; i++) {
            int slot = (int) (i % WINDOW);
            if (i >= WINDOW) {
                requests[slot].waitFor();
                expect(i - WINDOW, buffers[slot].getLong(last));
            }
            if (i < iterations) {
                requests[slot] = rank == 0
                        ? world.iSend(buffers[slot].putLong(last, i), LONG_BYTES, MPI.BYTE, 1, 0)
                        : world.iRecv(buffers[slot], LONG_BYTES, MPI.BYTE, 0, 0);
            }
        }
        world.barrier();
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
