package dev.verba.hwtests;

import java.io.IOException;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Two ranks swap long messages, and check each, until something ends the job. Once data flows, rank 0 starts the shell
 * command that is the argument, with rank 1's process id as {@code $1}.
 */
public final class Torrent {
    static final String FLOWING = "data is flowing";

    private static final int INTS = 1 << 20;
    private static final int PATTERNS = 3;

    private Torrent() {}

    public static void main(String[] args) throws IOException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int peer = 1 - world.getRank();
        long[] pid = {ProcessHandle.current().pid()};
        world.bcast(pid, 1, MPI.LONG, 1);
        List<int[]> patterns = IntStream.range(0, PATTERNS)
                .mapToObj(seed -> Ring.values(seed, INTS))
                .toList();
        IntBuffer out = MPI.newIntBuffer(INTS);
        IntBuffer in = MPI.newIntBuffer(INTS);
        for (int round = 0; ; round++) {
            out.put(0, patterns.get((round + world.getRank()) % PATTERNS));
            if (round == 1 && peer == 1) {
                System.out.println(FLOWING + " over " + world.getTransport(peer));
                new ProcessBuilder("sh", "-c", args[0], "sh", Long.toString(pid[0]))
                        .inheritIO()
                        .start();
            }
            world.sendRecv(out, INTS, MPI.INT, peer, 0, in, INTS, MPI.INT, peer, 0);
            Ring.check(in, patterns.get((round + peer) % PATTERNS));
        }
    }
}
