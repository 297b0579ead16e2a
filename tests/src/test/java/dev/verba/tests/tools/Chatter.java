package dev.verba.tests.tools;

import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;

/** A program of three ranks whose messages all differ in length, so that a test can tell which is which. */
public final class Chatter {
    static final String AWKWARD = "<b>\"a\\b\"\n\u00e9</b>";
    static final int ROUNDS = 300;

    private static final byte[] OUT = new byte[1 << 20];

    private Chatter() {}

    public static void main(String[] args) {
        MPI.Init(args);
        Thread.currentThread().setName(AWKWARD);
        Intracomm world = MPI.COMM_WORLD;
        Intracomm reversed = world.split(0, -world.getRank());
        reversed.setName(AWKWARD);
        switch (world.getRank()) {
            case 0 -> receive(world, reversed);
            case 1 -> send(world, reversed);
            default -> world.send(OUT, OUT.length, MPI.BYTE, 1, 9);
        }
        for (int round = 0; round < ROUNDS; round++) {
            world.allReduce(new double[2], 2, MPI.DOUBLE, MPI.SUM);
        }
        if (args.length > 0) {
            fail(world, args[0]);
        }
        MPI.Finalize();
    }

    private static void send(Intracomm world, Intracomm reversed) {
        world.recv(new byte[OUT.length], OUT.length, MPI.BYTE, 2, 9);
        world.send(OUT, 11, MPI.BYTE, 0, 1);
        world.iSend(OUT, 12, MPI.BYTE, 0, 1).waitFor();
        MPI.pControl(0, null);
        world.send(OUT, 13, MPI.BYTE, 0, 1);
        MPI.pControl(1, null);
        try (Prequest again = world.sendInit(OUT, 14, MPI.BYTE, 0, 1)) {
            for (int round = 0; round < 2; round++) {
                again.start();
                again.waitFor();
            }
        }
        reversed.sSend(OUT, 15, MPI.BYTE, 2, 1);
        world.send(OUT, 16, MPI.BYTE, MPI.PROC_NULL, 1);
    }

    /** The wildcard gets the first message and ends last. */
    private static void receive(Intracomm world, Intracomm reversed) {
        Request withdrawn = world.iRecv(new byte[99], 99, MPI.BYTE, 1, 77);
        Request wildcard = world.iRecv(new byte[99], 99, MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG);
        world.recv(new byte[99], 99, MPI.BYTE, 1, 1);
        wildcard.waitFor();
        for (int poll = 0; poll < ROUNDS; poll++) {
            var _ = withdrawn.test();
        }
        withdrawn.cancel();
        withdrawn.waitFor();
        MPI.pControl(0, null);
        world.recv(new byte[99], 99, MPI.BYTE, 1, 1);
        MPI.pControl(1, null);
        Message message = new Message();
        message.mProbe(MPI.ANY_SOURCE, 1, world);
        Request.waitAll(new Request[] {world.iRecv(new byte[99], 99, MPI.BYTE, 1, MPI.ANY_TAG)});
        message.mRecv(new byte[99], 99, MPI.BYTE);
        reversed.recv(new byte[99], 99, MPI.BYTE, 1, 1);
    }

    private static void fail(Intracomm world, String how) {
        MPI.pControl(2, null);
        world.barrier();
        if (world.getRank() == 1) {
            world.recv(null, 0, MPI.BYTE, 2, 0);
            if (how.equals("abort")) {
                world.abort(7);
            }
            Runtime.getRuntime().halt(7);
        }
        if (world.getRank() == 2) {
            world.send(null, 0, MPI.BYTE, 1, 0);
        }
        world.recv(null, 0, MPI.BYTE, 1, 99);
    }
}
