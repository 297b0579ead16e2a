package dev.verba.hwtests.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;

/** An MPI program in which every rank sends to every other and checks what it gets. An argument adds a twist. */
public final class Exchange {
    private static final int LARGE = 300_001;

    /** The least that a rank sends to each other. */
    static final long BYTES = (long) LARGE * Integer.BYTES;

    /** The twist {@code pause} waits for this file, which is on the hosts' own {@code /run}. */
    static final String GO = "/run/go";

    private Exchange() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        boolean last = world.getRank() == world.getSize() - 1;
        switch (args.length == 0 ? "" : args[0]) {
            case "throw" -> {
                if (last) {
                    throw new IllegalStateException("on purpose");
                }
                waitForEver(world);
            }
            case "abort" -> {
                if (last) {
                    world.abort(7);
                }
                waitForEver(world);
            }
            case "idle" -> {
                world.barrier();
                System.out.println("ready");
                waitForEver(world);
            }
            case "busy" -> {
                world.barrier();
                System.out.println("ready");
                while (true) {
                    world.send(new int[1], 1, MPI.INT, 1 - world.getRank(), 0);
                    Thread.sleep(20);
                    world.iProbe(MPI.ANY_SOURCE, 1); // It finds nothing, and so makes progress.
                }
            }
            case "app" -> System.out.println("rank " + world.getRank() + " runs " + world.getAttr(MPI.APPNUM));
            case "pause" -> pauseThenMeetAtPort(world);
            default -> {}
        }
        exchange(world, 1);
        exchange(world, LARGE);
        String report = "rank " + world.getRank() + " on " + MPI.getProcessorName() + " is right";
        MPI.Finalize();
        System.out.println(report);
    }

    private static void waitForEver(Intracomm world) {
        world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
    }

    /** Ranks 0 and 1 listen at every kind of listener, but have yet to call each other, when they pause. */
    private static void pauseThenMeetAtPort(Intracomm world) throws Exception {
        Path name = Path.of("/run/port");
        if (world.getRank() == 0) {
            Files.writeString(name, Intracomm.openPort());
        }
        System.out.println("ready");
        while (Files.notExists(Path.of(GO))) {
            Thread.sleep(20);
        }
        String port = Files.readString(name);
        Intercomm met = world.getRank() == 0 ? MPI.COMM_SELF.accept(port, 0) : MPI.COMM_SELF.connect(port, 0);
        met.barrier();
        met.disconnect();
    }

    private static void exchange(Intracomm world, int count) {
        int rank = world.getRank();
        int size = world.getSize();
        for (int step = 1; step < size; step++) {
            int to = (rank + step) % size;
            int from = (rank + size - step) % size;
            int[] in = new int[count];
            world.sendRecv(values(rank, to, count), count, MPI.INT, to, 1, in, count, MPI.INT, from, 1);
            if (!Arrays.equals(values(from, rank, count), in)) {
                throw new AssertionError("wrong data from rank " + from);
            }
        }
    }

    private static int[] values(int from, int to, int count) {
        return IntStream.range(0, count).map(i -> 977 * i + 31 * from + to + 1).toArray();
    }
}
