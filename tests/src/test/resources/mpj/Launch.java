import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.*;
import mpi.*;

public class Launch extends Habits {
    public static void mainGetsThreeLeadingArgumentsWhichInitDrops() {
        same(new String[] {"" + rank, "4", "smpdev"}, Arrays.copyOf(given, 3));
        same(Arrays.copyOfRange(given, 3, given.length), MPI.Init(given));
        same(new String[] {"a", "b", "c"}, MPI.Init(new String[] {"a", "b", "c"}));
    }

    public static void staticsArePerRank() {
        int[] all = poisoned(4);
        world.Allgather(ints(rank), 0, 1, MPI.INT, all, 0, 1, MPI.INT);
        same(from(0, 4), all);
    }

    public static void threadsMayCallMpi() throws Exception {
        int[] got = poisoned(1);
        Thread listener = new Thread(() -> world.Recv(got, 0, 1, MPI.INT, MPI.ANY_SOURCE, 3));
        listener.start();
        world.Ssend(ints(70 + rank), 0, 1, MPI.INT, next, 3);
        listener.join();
        same(ints(70 + previous), got);
        same(true, MPI.isMainThread() && MPI.Is_thread_main());
    }

    public static void rankAndSizeWorkAfterFinalizeAndInitWorksAgain() {
        for (int round = 0; round < 3; round++) {
            MPI.Finalize();
            same(ints(rank, 4), ints(world.Rank(), world.Size()));
            same(List.of(false, true), List.of(MPI.Initialized(), MPI.Finalized()));
            same(given.length - 3, MPI.initThread(MPI.THREAD_MULTIPLE, 0, given).length);
            same(List.of(true, false, 4), List.of(MPI.Initialized(), MPI.Finalized(), MPI.queryThread()));
            int[] sum = ints(rank + round);
            world.Allreduce(sum, 0, sum, 0, 1, MPI.INT, MPI.SUM);
            same(ints(6 + 4 * round), sum);
        }
    }

    public static void finalizeIsABarrier() throws Exception {
        if (rank == 2) {
            Thread.sleep(100);
            Files.writeString(Path.of("late"), "rank 2");
        }
        MPI.Finalize();
        same("rank 2", Files.readString(Path.of("late")));
        MPI.Init(given);
    }

    public static void finalizeToleratesUnmatchedRequestsWhichMatchNothingLater() {
        world.Isend(ints(1), 0, 1, MPI.INT, next, 1);
        world.Isend(new int[100_000], 0, 100_000, MPI.INT, next, 1);
        world.Irecv(poisoned(1), 0, 1, MPI.INT, previous, 2);
        MPI.Finalize();
        MPI.Init(given);
        int[] got = poisoned(1);
        for (int tag : ints(1, 2)) {
            world.Sendrecv(ints(40 + tag), 0, 1, MPI.INT, next, tag, got, 0, 1, MPI.INT, previous, tag);
            same(ints(40 + tag), got);
        }
    }

    public static void wtimeIsFineGrained() {
        double step = 1;
        for (int i = 0; i < 1000; i++) {
            double before = MPI.Wtime();
            double after = MPI.Wtime();
            step = after > before ? Math.min(step, after - before) : step;
        }
        same(true, step < 1e-4 && MPI.Wtick() < 1e-6);
    }

    public static void errorsAreThrownWhateverTheHandler() {
        MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
        world.Errhandler_set(MPI.ERRORS_RETURN);
        same(MPI.ERRORS_ARE_FATAL, MPI.Errorhandler_get());
        same(MPI.ERRORS_RETURN, world.Errorhandler_get());
        fails("rank " + rank + ", in Send: The destination is 4", () -> world.Send(ints(1), 0, 1, MPI.INT, 4, 0));
        fails("The source is -1", () -> world.Recv(ints(1), 0, 1, MPI.INT, -1, 0));
        fails("in Incl", () -> world.Group().Incl(ints(7)));
        fails("The root is 9", () -> world.Bcast(ints(1), 0, 1, MPI.INT, 9));
    }

    public static void constantsHaveMpjExpressValues() {
        same(
                ints(-2, -2, -3, -1, 1, 2),
                ints(MPI.ANY_SOURCE, MPI.ANY_TAG, MPI.PROC_NULL, MPI.UNDEFINED, MPI.GRAPH, MPI.CART));
        same(from(1, 4), ints(MPI.THREAD_SINGLE, MPI.THREAD_FUNNELED, MPI.THREAD_SERIALIZED, MPI.THREAD_MULTIPLE));
        same(ints(0, 0, 0), ints(MPI.BSEND_OVERHEAD, MPI.SEND_OVERHEAD, MPI.RECV_OVERHEAD));
        same(Integer.MAX_VALUE, world.Attr_get(MPI.TAG_UB));
        same(List.of(MPI.PROC_NULL, MPI.ANY_SOURCE), List.of(world.Attr_get(MPI.HOST), world.Attr_get(MPI.IO)));
    }

    public static void fastMpjAttributesAndNames() {
        Keyval key = MPI.Comm_create_keyval();
        world.Set_attr(key, "of " + rank);
        same("of " + rank, world.Get_attr(key));
        world.Delete_attr(key);
        same(null, world.Get_attr(key));
        same(Integer.MAX_VALUE, world.Get_attr(MPI.TAG_UB));
        same("MPI_COMM_WORLD", world.Get_name());
        same(false, MPI.Get_processor_name().isEmpty());
    }
}
