package dev.verba.tests.process.cases;

import java.util.List;
import java.util.function.Consumer;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** The ways to send a message and to find one, each with a short message and with one that needs a handshake. */
final class SendModeCases extends Cases {
    private static final int[] LENGTHS = {9, 100 * KIB};

    @Case
    void everyModeInEveryForm() {
        MPI.attachBuffer(new byte[100 * KIB + MPI.BSEND_OVERHEAD]);
        for (int bytes : LENGTHS) {
            List<Consumer<Object>> sends = List.of(
                    out -> world.sSend(out, bytes, MPI.BYTE, right, 0),
                    out -> world.bSend(out, bytes, MPI.BYTE, right, 0),
                    out -> world.rSend(out, bytes, MPI.BYTE, right, 0),
                    out -> world.isSend(out, bytes, MPI.BYTE, right, 0).waitFor(),
                    out -> world.ibSend(out, bytes, MPI.BYTE, right, 0).waitFor(),
                    out -> world.irSend(out, bytes, MPI.BYTE, right, 0).waitFor(),
                    out -> once(world.sSendInit(out, bytes, MPI.BYTE, right, 0)),
                    out -> once(world.bSendInit(out, bytes, MPI.BYTE, right, 0)),
                    out -> once(world.rSendInit(out, bytes, MPI.BYTE, right, 0)));
            for (int i = 0; i < sends.size(); i++) {
                Memory out = Memory.allocate(i % 2 == 0, bytes).fill(100L * rank + i);
                Memory in = Memory.allocate(true, bytes);
                Request receive = world.iRecv(in.buffer(), bytes, MPI.BYTE, left, 0);
                sends.get(i).accept(out.buffer());
                out.fill(-1);
                receive.waitFor();
                in.expect(100L * left + i, bytes, "send " + i + " of " + bytes + " bytes");
                MPI.flushBuffer();
            }
        }
        MPI.detachBuffer();
    }

    private static void once(Prequest request) {
        request.start();
        request.waitFor();
        request.free();
    }

    @Case
    void aSynchronousSendWaitsForItsReceive() {
        Request send = world.isSend(new int[] {rank}, 1, MPI.INT, right, 0);
        world.barrier();
        expect(!send.test(), "the send is pending");
        world.barrier();
        world.recv(new int[1], 1, MPI.INT, left, 0);
        send.waitFor();
    }

    @Case
    void probesTellTheLengthAndLeaveTheMessage() {
        for (int bytes : LENGTHS) {
            expect(world.iProbe(left, bytes) == null, "nothing has been sent");
            world.barrier();
            Request send = sendRight(bytes, rank, bytes);
            Status found = world.probe(MPI.ANY_SOURCE, bytes);
            expectEqual(left, found.getSource(), "the source");
            expectEqual(bytes, found.getCount(MPI.BYTE), "the length");
            expectEqual(bytes, world.iProbe(left, MPI.ANY_TAG).getTag(), "the tag");
            Memory in = Memory.allocate(false, bytes);
            world.recv(in.buffer(), bytes, MPI.BYTE, left, bytes);
            in.expect(left, bytes, "the probed message");
            send.waitFor();
        }
    }

    @Case
    void aMatchedProbeHidesItsMessageFromReceives() {
        for (int bytes : LENGTHS) {
            Request[] sends = {sendRight(bytes, 1, 0), sendRight(bytes, 2, 0)};
            Message held = new Message();
            expectEqual(bytes, held.mProbe(left, 0, world).getCount(MPI.BYTE), "the length");
            Memory in = Memory.allocate(true, bytes);
            world.recv(in.buffer(), bytes, MPI.BYTE, left, 0);
            in.expect(2, bytes, "the second message");
            held.mRecv(in.buffer(), bytes, MPI.BYTE);
            in.expect(1, bytes, "the first message");
            Request.waitAll(sends);
        }
    }

    @Case
    void anUnmatchedSendCanBeCancelled() {
        Request send = sendRight(MIB, rank, 0);
        send.cancel();
        expect(send.waitStatus().isCancelled(), "the send was cancelled");
        world.barrier();
        expect(world.iProbe(left, 0) == null, "no message is left");
    }

    @Case
    void oneBufferIsSentAndReplaced() {
        for (int bytes : LENGTHS) {
            Memory data = Memory.allocate(true, bytes).fill(rank);
            world.sendRecvReplace(data.buffer(), bytes, MPI.BYTE, right, 0, left, 0);
            data.expect(left, bytes, "after a step to the right");
            world.iSendRecvReplace(data.buffer(), bytes, MPI.BYTE, left, 0, right, 0)
                    .waitFor();
            data.expect(rank, bytes, "after a step back");
            Memory in = Memory.allocate(false, bytes);
            Request both =
                    world.iSendRecv(data.buffer(), bytes, MPI.BYTE, right, 5, in.buffer(), bytes, MPI.BYTE, left, 5);
            expectEqual(left, both.waitStatus().getSource(), "the source");
            in.expect(left, bytes, "into another buffer");
        }
    }

    private Request sendRight(int bytes, long seed, int tag) {
        return world.iSend(Memory.allocate(true, bytes).fill(seed).buffer(), bytes, MPI.BYTE, right, tag);
    }
}
