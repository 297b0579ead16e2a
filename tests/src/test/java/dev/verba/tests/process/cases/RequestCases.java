package dev.verba.tests.process.cases;

import java.util.ArrayList;
import java.util.List;
import mpi.Comm;
import mpi.Grequest;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Persistent, partitioned and generalised requests, and how requests report. */
final class RequestCases extends Cases {
    private static final int LONG = 64 * KIB;

    @Case
    void persistentRequestsCarryWhatTheBufferHoldsAtEachStart() {
        for (int bytes : new int[] {9, LONG}) {
            Memory out = Memory.allocate(true, bytes);
            Memory in = Memory.allocate(true, bytes);
            Prequest[] all = {
                world.recvInit(in.buffer(), bytes, MPI.BYTE, left, 0),
                world.sendInit(out.buffer(), bytes, MPI.BYTE, right, 0),
                world.sendInit(out.buffer(), bytes, MPI.BYTE, MPI.PROC_NULL, 0)
            };
            for (int round = 0; round < 3; round++) {
                out.fill(10L * rank + round);
                Prequest.startAll(all);
                Request.waitAll(all);
                in.expect(10L * left + round, bytes, "round " + round);
            }
            for (Prequest request : all) {
                expect(!request.isNull(), "it outlives its completions");
                request.free();
            }
        }
    }

    @Case
    void aPersistentSendAloneKeepsItsBufferAlive() {
        Prequest send = world.sendInit(Memory.allocate(true, LONG).fill(rank).buffer(), LONG, MPI.BYTE, right, 0);
        for (int round = 0; round < 2; round++) {
            System.gc();
            Memory in = Memory.allocate(true, LONG);
            send.start();
            world.recv(in.buffer(), LONG, MPI.BYTE, left, 0);
            send.waitFor();
            in.expect(left, LONG, "round " + round);
        }
        send.free();
    }

    @Case
    void partitionsLeaveInAnyOrder() throws InterruptedException {
        Memory out = Memory.allocate(true, 4 * LONG);
        Memory in = Memory.allocate(false, 4 * LONG);
        Prequest send = world.pSendInit(out.buffer(), 4, LONG, MPI.BYTE, right, 0, null);
        Prequest receive = world.pRecvInit(in.buffer(), 2, 2 * LONG, MPI.BYTE, left, 0, null);
        Prequest[] both = {send, receive};
        for (int round = 0; round < 2; round++) {
            out.fill(10L * rank + round);
            Prequest.startAll(both);
            send.pReadyRange(2, 3);
            while (!receive.pArrived(1)) {
                Thread.sleep(1);
            }
            expect(!receive.pArrived(0), "the first half has not been sent");
            world.barrier();
            send.pReadyList(new int[] {1, 0});
            Request.waitAll(both);
            in.expect(10L * left + round, 4 * LONG, "round " + round);
        }
        send.free();
        receive.free();
    }

    @Case
    void anotherThreadCompletesAGeneralisedRequest() throws InterruptedException {
        boolean[] freed = {false};
        Grequest work = Grequest.start(status -> status.setTag(42), () -> freed[0] = true, _ -> {});
        Request[] both = {world.iRecv(new int[1], 1, MPI.INT, left, 0), work};
        Thread worker = Thread.ofPlatform().start(work::complete);
        Status first = Request.waitAnyStatus(both);
        expectEqual(1, first.getIndex(), "the index");
        expectEqual(42, first.getTag(), "the tag");
        expect(freed[0], "it was freed");
        worker.join();
        world.barrier();
        world.send(new int[1], 1, MPI.INT, right, 0);
        Request.waitAll(both);
    }

    @Case
    void waitingForAnyRaisesThatRequestsOwnTruncation() {
        int[] in = {-1, -1, -1};
        Request[] receive = {world.iRecv(in, 1, MPI.INT, left, 0)};
        world.send(new int[] {rank, 8, 9}, 3, MPI.INT, right, 0);
        expectError(MPI.ERR_TRUNCATE, () -> Request.waitAny(receive));
        world.sendRecv(new int[] {7}, 1, MPI.INT, right, 0, MPI.slice(in, 2), 1, MPI.INT, left, 0);
        expectArray(new int[] {left, -1, 7}, in, "the cut message and the next");
    }

    @Case
    void aReceiveFromNobodyIsEmpty() {
        int[] in = {-1};
        Status status = Request.waitAllStatus(new Request[] {world.iRecv(in, 1, MPI.INT, MPI.PROC_NULL, 3)})[0];
        expectArray(
                new int[] {MPI.PROC_NULL, MPI.ANY_TAG, 0, -1},
                new int[] {status.getSource(), status.getTag(), status.getCount(MPI.INT), in[0]},
                "the source, tag, count and buffer");
    }

    @Case
    void anAddedErrorCodeReachesAHandler() {
        int errorClass = MPI.addErrorClass();
        int code = MPI.addErrorCode(errorClass);
        MPI.addErrorString(code, "no convergence");
        List<MPIException> seen = new ArrayList<>();
        try (Comm own = world.dup()) {
            own.setErrhandler(Comm.createErrhandler((_, error) -> seen.add(error)));
            own.callErrhandler(code);
        }
        expectEqual(errorClass, seen.getFirst().getErrorClass(), "the class");
        expect(seen.getFirst().getMessage().contains("no convergence"), "the message has the added text");
    }
}
