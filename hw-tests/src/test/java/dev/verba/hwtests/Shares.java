package dev.verba.hwtests;

import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;

/** Of two ranks, rank 0 prints what share of its host's RDMA traffic each device has sent, by the devices' own counters. */
public final class Shares {
    private static final int INTS = 1 << 22;

    /** SoftRoCE counts only packets, and a card counts words. */
    private static final List<String> COUNTERS = List.of("hw_counters/sent_pkts", "counters/port_xmit_data");

    private Shares() {}

    public static void main(String[] args) throws IOException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int peer = 1 - world.getRank();
        int[] mine = Ring.values(world.getRank(), INTS);
        int[] theirs = Ring.values(peer, INTS);
        IntBuffer out = MPI.newIntBuffer(INTS).put(0, mine);
        IntBuffer in = MPI.newIntBuffer(INTS);
        measure("sendRecv", () -> world.sendRecv(out, INTS, MPI.INT, peer, 0, in, INTS, MPI.INT, peer, 0));
        Ring.check(in, theirs);
        for (int i = 0; i < INTS; i++) {
            theirs[i] += mine[i];
        }
        measure("allReduce off the heap", () -> world.allReduce(out, in, INTS, MPI.INT, MPI.SUM));
        Ring.check(in, theirs);
        measure("allReduce of arrays", () -> world.allReduce(mine, INTS, MPI.INT, MPI.SUM));
        Ring.check(IntBuffer.wrap(mine), theirs);
        MPI.Finalize();
    }

    private static void measure(String name, Runnable call) throws IOException {
        MPI.COMM_WORLD.barrier();
        Map<String, Long> before = sent();
        call.run();
        MPI.COMM_WORLD.barrier();
        Map<String, Long> during = sent();
        during.replaceAll((device, count) -> count - before.get(device));
        long total = during.values().stream().mapToLong(Long::longValue).sum();
        during.replaceAll((_, count) -> 100 * count / Math.max(1, total));
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println(name + ", in percent: " + during);
        }
    }

    private static Map<String, Long> sent() throws IOException {
        Map<String, Long> sent = new TreeMap<>();
        for (Path device : children(Path.of("/sys/class/infiniband"))) {
            for (Path port : children(device.resolve("ports"))) {
                for (Path counter : COUNTERS.stream()
                        .map(port::resolve)
                        .filter(Files::exists)
                        .limit(1)
                        .toList()) {
                    sent.merge(
                            device.getFileName().toString(),
                            Long.parseLong(Files.readString(counter).strip()),
                            Long::sum);
                }
            }
        }
        return sent;
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
