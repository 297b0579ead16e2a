package messages;

import java.nio.DoubleBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import timing.Stopwatch;

/**
 * Messages and collectives. The arguments are {@code direct} or {@code heap}, the kind of buffer, and then perhaps part of
 * a case's name. yardstick.c is its twin.
 */
public final class Yardstick {
    private static final int WINDOW = 64, MAX_DOUBLES = 4 << 20;

    private static final Request[] requests = new Request[WINDOW];
    private static final DoubleBuffer[] slots = new DoubleBuffer[WINDOW];
    private static Intracomm world;
    private static int rank, count;
    private static Object out, in;
    private static Datatype type;
    private static String only;

    private Yardstick() {}

    public static void main(String[] args) {
        MPI.Init(args);
        world = MPI.COMM_WORLD;
        rank = world.getRank();
        boolean heap = args[0].equals("heap");
        only = args.length > 1 ? args[1] : "";
        out = heap ? new double[MAX_DOUBLES] : MPI.newDoubleBuffer(MAX_DOUBLES);
        in = heap ? new double[MAX_DOUBLES] : MPI.newDoubleBuffer(MAX_DOUBLES);
        DoubleBuffer source = view(out);
        for (int i = 0; i < MAX_DOUBLES; i++) source.put(i, rank + 1);
        double sum = world.getSize() * (world.getSize() + 1) / 2.0;
        Datatype column = Datatype.createVector(1 << 17, 1, 2, MPI.DOUBLE);
        column.commit();
        mixBufferKinds();

        measure("pingpong-8B", Yardstick::pingpong, MPI.DOUBLE, 1, 2, 0, 1);
        measure("pingpong-4KiB", Yardstick::pingpong, MPI.DOUBLE, 1 << 9, 2, (1 << 9) - 1, 1);
        measure("pingpong-64KiB", Yardstick::pingpong, MPI.DOUBLE, 1 << 13, 2, (1 << 13) - 1, 1);
        measure("pingpong-4MiB", Yardstick::pingpong, MPI.DOUBLE, 1 << 19, 2, (1 << 19) - 1, 1);
        measure("strided-1MiB", Yardstick::pingpong, column, 1, 2, (1 << 18) - 2, 1);
        if (!heap) { // Open MPI's bindings refuse arrays in non-blocking calls.
            for (int i = 0; i < WINDOW; i++)
                slots[i] = view(rank == 0 ? out : in).slice(i, 1);
            measure("stream-8B", Yardstick::stream, MPI.DOUBLE, 1, WINDOW, WINDOW - 1, 1);
        }
        measure("allreduce-8B", Yardstick::allreduce, MPI.DOUBLE, 1, 1, 0, sum);
        measure("allreduce-64KiB", Yardstick::allreduce, MPI.DOUBLE, 1 << 13, 1, (1 << 13) - 1, sum);
        measure("allreduce-16MiB", Yardstick::allreduce, MPI.DOUBLE, 1 << 21, 1, (1 << 21) - 1, sum);
        measure("bcast-4MiB", Yardstick::bcast, MPI.DOUBLE, 1 << 19, 1, (1 << 19) - 1, 1);
        measure("alltoall-256KiB", Yardstick::alltoall, MPI.DOUBLE, 1 << 15, 1, (1 << 15) - 1, 1);
        MPI.Finalize();
    }

    /** Real programs use several kinds of buffer, so the JIT must not get to see only one. */
    private static void mixBufferKinds() {
        int n = 2048;
        Object[] buffers = {
            new double[n], MPI.newDoubleBuffer(n), new int[n], MPI.newIntBuffer(n), new float[n], new long[n]
        };
        Datatype[] types = {MPI.DOUBLE, MPI.DOUBLE, MPI.INT, MPI.INT, MPI.FLOAT, MPI.LONG};
        Datatype[] columns = new Datatype[types.length];
        for (int k = 0; k < types.length; k++) {
            columns[k] = Datatype.createVector(n / 2, 1, 2, types[k]);
            columns[k].commit();
        }
        for (int i = 0; i < 6000; i++) {
            int k = i % types.length;
            world.allReduce(buffers[k], n, types[k], MPI.SUM);
            world.bcast(buffers[k], 1, columns[k], i / types.length % world.getSize());
        }
    }

    private static void pingpong() {
        if (rank == 0) {
            world.send(out, count, type, 1, 0);
            world.recv(in, count, type, 1, 0);
        } else if (rank == 1) {
            world.recv(in, count, type, 0, 0);
            world.send(out, count, type, 0, 0);
        }
    }

    private static void stream() {
        if (rank > 1) return;
        for (int i = 0; i < WINDOW; i++) {
            requests[i] =
                    rank == 0 ? world.iSend(slots[i], count, type, 1, 0) : world.iRecv(slots[i], count, type, 0, 0);
        }
        Request.waitAll(requests);
        if (rank == 0) world.recv(in, 0, type, 1, 1);
        else world.send(out, 0, type, 0, 1);
    }

    private static void allreduce() {
        world.allReduce(out, in, count, type, MPI.SUM);
    }

    private static void bcast() {
        world.bcast(rank == 0 ? out : in, count, type, 0);
    }

    private static void alltoall() {
        world.allToAll(out, count, type, in, count, type);
    }

    private static void measure(
            String name, Runnable step, Datatype t, int n, int messagesPerStep, int last, double expected) {
        if (!name.contains(only)) return;
        type = t;
        count = n;
        DoubleBuffer received = view(in);
        for (int i = 0; i <= last; i++) received.put(i, 0);
        Stopwatch.STANDARD.measure(name, messagesPerStep, step);
        if (rank == 1 && (received.get(0) != expected || received.get(last) != expected)) {
            System.err.println(name + ": wrong data");
            world.abort(1);
        }
    }

    private static DoubleBuffer view(Object buffer) {
        return buffer instanceof double[] array ? DoubleBuffer.wrap(array) : (DoubleBuffer) buffer;
    }
}
