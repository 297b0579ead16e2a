package dev.verba.tests.check;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Grequest;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Span;
import mpi.Win;

/** Programs that look wrong and are not. They must cause no finding, not even a warning. */
final class Correct {
    /** Longer than the tool takes to prove a deadlock. */
    private static final long SLOW_MILLIS = 1500;

    private Correct() {}

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void expect(boolean holds) {
        if (!holds) {
            throw new AssertionError("a wrong result");
        }
    }

    @Scenario(ranks = 5)
    static void allWaitForASlowRank(Intracomm world, int rank) {
        switch (rank) {
            case 0 -> {
                sleep(SLOW_MILLIS);
                world.recv(new int[1], 1, INT, 1, 0);
                world.send(new int[1], 1, INT, 3, 0);
            }
            case 1 -> {
                world.send(new int[1], 1, INT, 0, 0);
                world.send(new int[1], 1, INT, 2, 0);
            }
            case 2 -> world.recv(new int[1], 1, INT, ANY_SOURCE, ANY_TAG);
            case 3 -> {
                Request[] either = {world.iRecv(new int[1], 1, INT, 4, 0), world.iRecv(new int[1], 1, INT, 0, 0)};
                expect(Request.waitAny(either) == 1);
                either[0].cancel();
                expect(either[0].waitStatus().isCancelled());
            }
            default -> {}
        }
        world.barrier();
    }

    @Scenario
    static void aThreadMakesItsFirstCallLate(Intracomm world, int rank) throws InterruptedException {
        MPI.Init(null);
        sendLateFrom(Thread.ofPlatform().daemon(false), world, rank);
    }

    @Scenario
    static void aVirtualThreadMakesItsFirstCallLate(Intracomm world, int rank) throws InterruptedException {
        sendLateFrom(Thread.ofVirtual(), world, rank);
    }

    /** The JVM shows its carrier as waiting. */
    @Scenario
    static void aVirtualThreadComputesBeforeItsFirstCall(Intracomm world, int rank) throws InterruptedException {
        Thread late = Thread.ofVirtual().start(() -> {
            for (long start = System.nanoTime(); System.nanoTime() - start < SLOW_MILLIS * 1_000_000L; ) {
                Thread.onSpinWait();
            }
            world.send(new int[1], 1, INT, 1 - rank, 0);
        });
        world.recv(new int[1], 1, INT, 1 - rank, 0);
        late.join();
    }

    private static void sendLateFrom(Thread.Builder threads, Intracomm world, int rank) throws InterruptedException {
        Thread late = threads.start(() -> {
            sleep(SLOW_MILLIS);
            world.send(new int[1], 1, INT, 1 - rank, 0);
        });
        world.recv(new int[1], 1, INT, 1 - rank, 0);
        late.join();
    }

    @Scenario
    static void anotherThreadCompletesARequest(Intracomm world, int rank) {
        Grequest work = Grequest.start(_ -> {}, () -> {}, _ -> {});
        Request reply = world.iRecv(new int[1], 1, INT, 1 - rank, 0);
        Thread.ofPlatform().start(() -> {
            sleep(SLOW_MILLIS);
            work.complete();
        });
        Request.waitAny(new Request[] {reply, work});
        world.send(new int[1], 1, INT, 1 - rank, 0);
        reply.waitFor();
        work.waitFor();
    }

    @Scenario(ranks = 3)
    static void aFuturesCallbackSends(Intracomm world, int rank) {
        if (rank == 0) {
            var _ = world.iRecv(new int[1], 1, INT, 2, 0)
                    .toFuture()
                    .thenRun(() -> world.send(new int[1], 1, INT, 1, 0));
            world.recv(new int[1], 1, INT, 1, 0);
        } else if (rank == 1) {
            world.recv(new int[1], 1, INT, 0, 0);
            world.send(new int[1], 1, INT, 0, 0);
        } else {
            sleep(SLOW_MILLIS);
            world.send(new int[1], 1, INT, 0, 0);
        }
    }

    @Scenario
    static void oneRanksExceptionLeavesAWindowsBlock(Intracomm world, int rank) {
        try (var _ = new Win(new int[1], 1, 1, MPI.INFO_NULL, world)) {
            expect(rank == 1);
        } catch (AssertionError _) {
            expect(rank == 0);
        }
        world.barrier();
    }

    @Scenario(ranks = 3)
    static void objectsAndScalars(Intracomm world, int rank) {
        String own = "x".repeat(1 + 5000 * rank);
        expect(world.allGatherObjects(own, String.class).get(rank).equals(own));
        expect(world.bcastObject(own, String.class, 2).length() == 10_001);
        expect(world.scatterObjects(world.gatherObjects(own, String.class, 1), String.class, 1)
                .equals(own));
        expect(world.allReduceObject(own, String.class, String::concat).contains(own));
        expect((world.reduceObject(own, String.class, String::concat, 2) != null) == (rank == 2));
        expect(world.allToAllArrays(world.allGatherArrays(new int[rank]))[0].length == rank);
        var posted = world.iRecvObject(int[].class, (rank + 2) % 3, 1);
        world.sendObject(new int[] {rank}, (rank + 1) % 3, 1);
        expect(posted.value()[0] == (rank + 2) % 3);
        Request send = world.iSendObject(own, (rank + 1) % 3, 0);
        expect(!world.recvObject(String.class, ANY_SOURCE, 0).equals(own));
        send.waitFor();
        try (Op sum = Op.ofInts(Integer::sum, true)) {
            expect(world.allReduce(rank, sum) == 3);
        }
    }

    @Scenario
    static void aDeleterSendsLateInFinalize(Intracomm world, int rank) {
        if (rank == 0) {
            int key = Comm.createKeyval(null, (_, _, _) -> {
                sleep(SLOW_MILLIS);
                world.send(new int[1], 1, INT, 1, 0);
            });
            MPI.COMM_SELF.setAttr(key, "value");
        } else {
            world.recv(new int[1], 1, INT, 0, 0);
        }
    }

    @Scenario
    static void anExceptionPassesFinalizeAndIsCaught(Intracomm world, int rank) {
        try {
            try {
                sleep(rank * SLOW_MILLIS);
                expect(rank == 1);
            } finally {
                MPI.Finalize();
            }
        } catch (AssertionError _) {
            expect(rank == 0);
        }
    }

    @Scenario
    static void bothSendFirstSafely(Intracomm world, int rank) {
        int other = 1 - rank;
        int[] data = {rank};
        world.bSend(data, 1, INT, other, 0);
        world.ibSend(data, 1, INT, other, 0).waitFor();
        world.iSend(data, 1, INT, other, 0).free();
        Request last = world.iSend(data, 1, INT, other, 0);
        world.send(data, 1, INT, PROC_NULL, 0);
        for (int i = 0; i < 4; i++) {
            int[] got = {-1};
            world.recv(got, 1, INT, other, 0);
            expect(got[0] == other);
        }
        last.waitFor();
        world.sendRecvReplace(data, 1, INT, other, 0, other, 0);
        world.iSendRecvReplace(data, 1, INT, other, 0, other, 0).waitFor();
        expect(data[0] == rank);
    }

    @Scenario
    static void signaturesThatSuit(Intracomm world, int rank) {
        try (Datatype strided = Datatype.createVector(2, 1, 3, INT);
                Datatype pair =
                        Datatype.createStruct(new int[] {1, 1}, new int[] {8, 0}, new Datatype[] {DOUBLE, INT})) {
            strided.commit();
            pair.commit();
            pass(world, 2, strided, 4, INT);
            pass(world, 3, INT, 5, strided);
            pass(world, 2, pair, 2, MPI.DOUBLE_INT);
            pass(world, 1, DOUBLE, 1, pair);
            pass(world, 0, DOUBLE, 1, INT);
            pass(world, 1, pair, 12, MPI.PACKED);
            pass(world, 12, MPI.PACKED, 1, pair);
            pass(world, 8, BYTE, 2, INT);
            world.bcast(MPI.newByteBuffer(64), rank == 0 ? 2 : 4, rank == 0 ? strided : INT, 0);
            world.bcast(MPI.newByteBuffer(64), rank == 0 ? 8 : 1, rank == 0 ? MPI.PACKED : DOUBLE, 0);
        }
    }

    private static void pass(Comm world, int sendCount, Datatype sendType, int count, Datatype type) {
        int other = 1 - world.getRank();
        ByteBuffer in = MPI.newByteBuffer(256);
        world.sendRecv(MPI.newByteBuffer(256), sendCount, sendType, other, 0, in, count, type, other, 0);
    }

    @Scenario
    static void eachReceiveIsComparedWithItsOwnMessage(Intracomm world, int rank) {
        if (rank == 0) {
            Request cancelled = world.isSend(new float[1], 1, MPI.FLOAT, 1, 0);
            cancelled.cancel();
            expect(cancelled.waitStatus().isCancelled());
            world.barrier();
            Request probed = world.iSend(new long[1], 1, MPI.LONG, 1, 0);
            world.send(new int[2], 2, INT, 1, 0);
            world.send(new double[1], 1, DOUBLE, 1, 0);
            probed.waitFor();
        } else {
            world.barrier();
            Message message = new Message();
            message.mProbe(0, 0, world);
            Request first = world.iRecv(new int[2], 2, INT, ANY_SOURCE, ANY_TAG);
            world.recv(new double[1], 1, DOUBLE, 0, 0);
            first.waitFor();
            message.mRecv(new long[1], 1, MPI.LONG);
        }
    }

    @Scenario
    static void buffersThatOnlySeemToClash(Intracomm world, int rank) {
        int other = 1 - rank;
        int[] matrix = new int[16];
        try (Datatype column = Datatype.createVector(4, 1, 4, INT)) {
            column.commit();
            Request[] requests = {
                world.iRecv(Span.of(matrix, 0, 1, column), other, 0),
                world.iRecv(Span.of(matrix, 3, 1, column), other, 1),
                world.iRecv(matrix, 16, INT, PROC_NULL, 0),
                world.iSend(Span.of(matrix, 1, 1, column), other, 0),
                world.iSend(Span.of(matrix, 1, 1, column), other, 1)
            };
            matrix[2] = 7;
            Request.waitAll(requests);
        }
        try (Prequest send = world.sendInit(matrix, 1, INT, other, 0)) {
            for (int round = 0; round < 3; round++) {
                matrix[0] = round;
                send.start();
                world.recv(Span.of(matrix, 1, 1), other, 0);
                while (send.getStatus() == null) {
                    sleep(1);
                }
                matrix[0] = -1;
                send.waitFor();
                expect(matrix[1] == round);
            }
        }
    }

    @Scenario(ranks = 3)
    static void collectivesWhoseArgumentsDiffer(Intracomm world, int rank) {
        int[] counts = {1, 0, 2};
        int[] places = {3, 0, 0};
        int[] all = new int[6];
        world.gather(all, 2, INT, 1);
        world.iScatter(Span.of(all, 0, rank == 2 ? 6 : 2), 2).waitFor();
        world.gatherv(new int[2], counts[rank], INT, rank == 0 ? all : null, counts, places, INT, 0);
        world.iAllGatherv(all, counts, places, INT).waitFor();
        world.iReduceScatter(all, counts, INT, SUM).waitFor();
        world.exScan(Span.of(new int[2]), Span.of(new int[rank == 0 ? 0 : 2]), SUM);
        Arrays.fill(all, 1);
        world.iAllReduce(all, all, 6, INT, SUM).waitFor();
        expect(all[5] == 3);
        try (CartComm line = world.createCart(new int[] {3}, new boolean[] {false}, false)) {
            int[] expected = {rank, rank + 2};
            line.neighborAllGatherv(new int[3], rank + 1, INT, new int[8], expected, new int[] {0, 4}, INT);
        }
        try (Comm half = world.split(rank / 2, 0);
                Intercomm bridge = world.createIntercomm(half, 0, rank < 2 ? 2 : 0, 0)) {
            int[] roots = {PROC_NULL, MPI.ROOT, 1};
            bridge.reduce(new int[2], new int[2], rank == 0 ? 0 : 2, INT, SUM, roots[rank]);
            int mine = rank < 2 ? 1 : 3;
            bridge.allGather(new int[3], mine, INT, all, 4 - mine, INT);
            bridge.reduceScatterBlock(new int[2], new int[2], rank < 2 ? 1 : 2, INT, SUM);
        }
    }

    @Scenario
    static void collectivesStartInAnyOrder(Intracomm world, int rank) {
        try (Comm copy = world.iDup();
                Prequest one = world.barrierInit(MPI.INFO_NULL);
                Prequest two = world.bcastInit(new int[1], 1, INT, 0, MPI.INFO_NULL)) {
            copy.getRequest().waitFor();
            Prequest[] both = rank == 0 ? new Prequest[] {one, two} : new Prequest[] {two, one};
            Prequest.startAll(both);
            Request.waitAll(both);
            Request first = (rank == 0 ? world : copy).iBarrier();
            (rank == 0 ? copy : world).iBarrier().waitFor();
            first.waitFor();
        }
    }

    @Scenario
    static void aRefusedCallLeavesNoTrace(Intracomm world, int rank) {
        if (rank == 0) {
            refused(() -> world.send(new int[1], 2, INT, 1, 0));
            refused(() -> world.bcast(new int[1], 1, INT, 99));
            world.send(new double[2], 2, DOUBLE, 1, 0);
        } else {
            refused(() -> world.recv(new double[1], 1, DOUBLE, 0, 0));
        }
        try (Info hints = new Info()) {
            hints.set("mpi_assert_no_any_tag", "true");
            world.dupWithInfo(hints).free();
        }
    }

    private static void refused(Runnable call) {
        try {
            call.run();
        } catch (MPIException expected) {
            return;
        }
        expect(false);
    }
}
