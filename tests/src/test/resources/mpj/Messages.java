import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.*;
import mpi.*;

public class Messages extends Habits {
    public static void aBufferMayChangeStraightAfterIsendOrStart() {
        for (int count : ints(1, 5_000, 40_000, 600_000)) {
            int[] data = from(rank, count);
            Prequest persistent = world.Send_init(data, 0, count, MPI.INT, next, 0);
            List<Runnable> sends = List.of(
                    () -> world.Isend(data, 0, count, MPI.INT, next, 0),
                    () -> world.Issend(data, 0, count, MPI.INT, next, 0),
                    persistent::Start,
                    persistent::Start);
            for (int i = 0; i < sends.size(); i++) {
                System.arraycopy(from(rank + i, count), 0, data, 0, count);
                sends.get(i).run();
                Arrays.fill(data, -1);
            }
            for (int i = 0; i < sends.size(); i++) {
                world.Recv(data, 0, count, MPI.INT, previous, 0);
                same(from(previous + i, count), data);
            }
        }
    }

    public static void irecvWritesItsArrayOnlyInWait() {
        int[] data = from(10 * rank, 2);
        Request receive = world.Irecv(data, 0, 2, MPI.INT, previous, 0);
        world.Barrier();
        world.Ssend(data, 0, 2, MPI.INT, next, 0);
        world.Barrier();
        same(from(10 * rank, 2), data);
        receive.Wait();
        same(from(10 * previous, 2), data);
    }

    public static void unsafeSendsOfUpTo128KiBReturnBeforeTheirReceives() {
        for (int count : ints(1, 4097, 32_768)) {
            int[] data = from(rank, count);
            world.Send(data, 0, count, MPI.INT, next, 0);
            data[count - 1] = -1;
            world.Isend(data, 0, count, MPI.INT, next, 0).Wait();
            world.Barrier();
            world.Recv(data, 0, count, MPI.INT, previous, 0);
            same(from(previous, count), data);
            world.Recv(data, 0, count, MPI.INT, previous, 0);
            same(-1, data[count - 1]);
        }
    }

    public static void aCopyIsDeliveredWhileItsSenderStaysOutOfMpi() throws Exception {
        Path sent = Path.of("sent" + rank / 2);
        Path received = Path.of("received" + rank / 2);
        if (rank % 2 == 0) {
            world.Isend(from(rank, 300_000), 0, 300_000, MPI.INT, partner, 0);
            Files.writeString(sent, "");
        }
        while (!Files.exists(rank % 2 == 0 ? received : sent)) {
            Thread.sleep(5);
        }
        if (rank % 2 == 1) {
            int[] got = poisoned(300_000);
            world.Recv(got, 0, got.length, MPI.INT, partner, 0);
            same(from(partner, got.length), got);
            Files.writeString(received, "");
        }
    }

    public static void bsendNeedsRoomButObjectsAlmostNone() {
        fails("no buffer is attached", () -> world.Bsend(ints(1), 0, 1, MPI.INT, next, 0));
        MPI.Buffer_attach(ByteBuffer.allocateDirect(400_000 + MPI.BSEND_OVERHEAD));
        fails("only 400000", () -> world.Bsend(from(0, 100_001), 0, 100_001, MPI.INT, next, 0));
        world.Bsend(from(rank, 100_000), 0, 100_000, MPI.INT, next, 0);
        Request ready = world.Ibsend(new int[][] {from(rank, 200_000)}, 0, 1, MPI.OBJECT, next, 0);
        same(false, ready.Is_null());
        ready.Wait();
        int[][] got = {poisoned(100_000), null};
        world.Recv(got[0], 0, 100_000, MPI.INT, previous, 0);
        world.Recv(got, 1, 1, MPI.OBJECT, previous, 0);
        MPI.Buffer_detach();
        same(new int[][] {from(previous, 100_000), from(previous, 200_000)}, got);
    }

    public static void aStatusHasSourceTagIndexAndCounts() {
        world.Isend(new double[] {1, 2, 3}, 0, 3, MPI.DOUBLE, next, 8);
        Status probed = world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        Status status = world.Recv(new double[5], 0, 5, MPI.DOUBLE, MPI.ANY_SOURCE, MPI.ANY_TAG);
        for (Status each : List.of(probed, status)) {
            same(ints(previous, 8, -1, 3, 3), ints(each.source, each.tag, each.index, each.count, each.numEls));
            same(ints(3, MPI.UNDEFINED), ints(each.Get_count(MPI.DOUBLE), each.Get_count(MPI.DOUBLE2)));
        }
    }

    public static void testsGiveNullUntilDoneAndAFinishedRequestIsNull() {
        int[] got = poisoned(3);
        Request[] requests = {
            world.Irecv(got, 0, 1, MPI.INT, previous, 0),
            null,
            world.Irecv(got, 1, 1, MPI.INT, previous, 1),
            MPI.REQUEST_NULL,
            world.Irecv(got, 2, 1, MPI.INT, previous, 2)
        };
        same(new Object[4], new Object[] {
            requests[0].Test(), Request.Testany(requests), Request.Testall(requests), world.Iprobe(previous, 5)
        });
        same(0, Request.Testsome(requests).length);
        world.Barrier();
        world.Send(ints(21), 0, 1, MPI.INT, next, 1);
        same(2, Request.Waitany(requests).index);
        same(true, requests[2].Is_null() && requests[2].Wait() == MPI.EMPTY_STATUS);
        world.Barrier();
        world.Send(ints(22), 0, 1, MPI.INT, next, 2);
        Status[] some = Request.Waitsome(requests);
        same(ints(1, 4, 2), ints(some.length, some[0].index, some[0].tag));
        world.Barrier();
        world.Send(ints(20), 0, 1, MPI.INT, next, 0);
        Status[] all = Request.Waitall(requests);
        same(ints(5, previous, -1), ints(all.length, all[0].source, all[0].index));
        same(from(20, 3), got);
        same(MPI.UNDEFINED, Request.Waitany(requests).index);
        same(5, Request.Testall(requests).length);
    }

    public static void pollingCompletesRequests() {
        int[] got = poisoned(4);
        Request[][] requests = new Request[4][1];
        for (int i = 0; i < 4; i++) {
            requests[i][0] = world.Irecv(got, i, 1, MPI.INT, previous, i);
            world.Isend(ints(30 + i), 0, 1, MPI.INT, next, i).Free();
        }
        while (Request.Testany(requests[0]) == null) {}
        while (Request.Testall(requests[1]) == null) {}
        while (Request.Testsome(requests[2]).length == 0) {}
        while (requests[3][0].Get_status() == null) {}
        same(from(30, 4), got);
        same(3, requests[3][0].Test().tag);
    }

    public static void aFinishedPrequestIsNullAndStartsAgain() {
        MPI.Buffer_attach(ByteBuffer.allocate(64));
        int[] out = poisoned(1);
        int[] in = poisoned(1);
        Prequest receive = world.Recv_init(in, 0, 1, MPI.INT, previous, 0);
        for (Prequest send : List.of(
                world.Send_init(out, 0, 1, MPI.INT, next, 0), world.Ssend_init(out, 0, 1, MPI.INT, next, 0),
                world.Rsend_init(out, 0, 1, MPI.INT, next, 0), world.Bsend_init(out, 0, 1, MPI.INT, next, 0))) {
            for (int round = 0; round < 2; round++) {
                out[0] = 10 * rank + round;
                Prequest[] both = {receive, send};
                Prequest.Startall(both);
                same(false, receive.Is_null() || send.Is_null());
                Request.Waitall(both);
                same(true, receive.Is_null() && send.Is_null());
                same(ints(10 * previous + round), in);
            }
        }
        MPI.Buffer_detach();
    }

    public static void procNullAndCancelWork() {
        int[] kept = from(3, 2);
        world.Send(kept, 0, 2, MPI.INT, MPI.PROC_NULL, 0);
        Status status = world.Recv(kept, 0, 2, MPI.INT, MPI.PROC_NULL, 0);
        same(ints(MPI.PROC_NULL, MPI.ANY_TAG, 0), ints(status.source, status.tag, status.Get_count(MPI.INT)));
        same(
                MPI.PROC_NULL,
                world.Irecv(new Object[1], 0, 1, MPI.OBJECT, MPI.PROC_NULL, 0).Wait().source);
        Request receive = world.Irecv(kept, 0, 2, MPI.INT, previous, 99);
        receive.Cancel();
        same(true, receive.Wait().Test_cancelled());
        same(from(3, 2), kept);
    }

    public static void sendrecvTakesOneArrayAsBothBuffers() {
        for (int shift : ints(0, 1, 50_000)) {
            int[] data = from(rank, 100_000);
            world.Sendrecv(data, 0, 50_000, MPI.INT, next, 0, data, shift, 50_000, MPI.INT, previous, 0);
            same(from(previous, 50_000), Arrays.copyOfRange(data, shift, shift + 50_000));
        }
        int[] data = from(10 * rank, 3);
        world.Sendrecv_replace(data, 0, 1, Datatype.Vector(2, 1, 2, MPI.INT), next, 0, previous, 0);
        same(ints(10 * previous, 10 * rank + 1, 10 * previous + 2), data);
    }

    public static void emptyMessagesNeedNoArray() {
        world.Isend(null, 0, 0, MPI.INT, next, 4);
        same(0, world.Recv(new Object[1], 0, 1, MPI.OBJECT, previous, 4).Get_count(MPI.OBJECT));
        MPI.COMM_SELF.Isend(new Object[0], 0, 0, MPI.OBJECT, 0, 5);
        same(5, MPI.COMM_SELF.Recv(null, 0, 0, MPI.NULL, 0, MPI.ANY_TAG).tag);
    }
}
