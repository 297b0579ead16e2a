package messages;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import timing.Stopwatch;

/**
 * Times each operation at every power of two from 1 byte to 4 MiB, as cases named "operation-bytes". The argument is part
 * of an operation's name. sweep.c is its twin.
 */
public final class Sweep {
    private static final List<String> OPERATIONS =
            List.of("latency", "stream", "bcast", "allreduce", "allgather", "alltoall");
    private static final int MAX_BYTES = 4 << 20;
    private static final int WINDOW = 64;
    private static final int WINDOW_BYTES = 64 << 20;
    private static final Stopwatch BRIEF = new Stopwatch(0.04, 0.01, 5);

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final long bufferBytes = Math.max(WINDOW_BYTES, (long) size * MAX_BYTES);
    private final MemorySegment out = Arena.global().allocate(bufferBytes, 4096).fill((byte) 1);
    private final MemorySegment in = Arena.global().allocate(bufferBytes, 4096);
    private MemorySegment[] slots = {};
    private Request[] requests = {};
    private int bytes;

    private Sweep() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Sweep sweep = new Sweep();
        for (boolean timing : new boolean[] {false, true}) { // The first pass is for the JIT.
            for (String operation : OPERATIONS) {
                if (operation.contains(args[0])) {
                    sweep.sweep(operation, timing);
                }
            }
        }
        MPI.Finalize();
    }

    private void sweep(String operation, boolean timing) {
        Runnable step = step(operation);
        for (bytes = operation.equals("allreduce") ? Long.BYTES : 1; bytes <= MAX_BYTES; bytes *= 2) {
            requests = new Request[Math.min(WINDOW, WINDOW_BYTES / bytes)];
            slots = new MemorySegment[requests.length];
            Arrays.setAll(slots, i -> (rank == 0 ? out : in).asSlice((long) i * bytes, bytes));
            in.asSlice(0, bytes).fill((byte) 0);
            if (timing) {
                int messages = operation.equals("latency") ? 2 : operation.equals("stream") ? requests.length : 1;
                BRIEF.measure(operation + "-" + bytes, messages, step);
            } else {
                var _ = BRIEF.warmUp(Stopwatch.repeating(step));
            }
            int expected = operation.equals("allreduce") ? size : 1;
            if (rank == 1 && (in.get(JAVA_BYTE, 0) != expected || in.get(JAVA_BYTE, bytes - 1) != expected)) {
                throw new IllegalStateException("wrong data in " + operation + " of " + bytes + " bytes");
            }
        }
    }

    private Runnable step(String operation) {
        return switch (operation) {
            case "latency" -> this::pingPong;
            case "stream" -> this::stream;
            case "bcast" -> () -> world.bcast(rank == 0 ? out : in, bytes, MPI.BYTE, 0);
            case "allreduce" -> () -> world.allReduce(out, in, bytes / Long.BYTES, MPI.LONG, MPI.SUM);
            case "allgather" -> () -> world.allGather(out, bytes, MPI.BYTE, in, bytes, MPI.BYTE);
            default -> () -> world.allToAll(out, bytes, MPI.BYTE, in, bytes, MPI.BYTE);
        };
    }

    private void pingPong() {
        if (rank == 0) {
            world.send(out, bytes, MPI.BYTE, 1, 0);
            world.recv(in, bytes, MPI.BYTE, 1, 0);
        } else if (rank == 1) {
            world.recv(in, bytes, MPI.BYTE, 0, 0);
            world.send(out, bytes, MPI.BYTE, 0, 0);
        }
    }

    private void stream() {
        if (rank > 1) {
            return;
        }
        for (int i = 0; i < requests.length; i++) {
            requests[i] = rank == 0
                    ? world.iSend(slots[i], bytes, MPI.BYTE, 1, 0)
                    : world.iRecv(slots[i], bytes, MPI.BYTE, 0, 0);
        }
        Request.waitAll(requests);
        if (rank == 0) {
            world.recv(in, 0, MPI.BYTE, 1, 1);
        } else {
            world.send(out, 0, MPI.BYTE, 0, 1);
        }
    }
}
