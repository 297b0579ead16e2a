package dev.verba.api.rehearsal;

import java.util.List;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Message;
import mpi.Request;
import mpi.Span;
import mpi.Win;

/** Makes the calls that most programs make, on three ranks, so that the classes which they need get into the cache. */
public final class Rehearsal {
    private static final int RANKS = 3;
    private static final int LONG_COUNT = 1 << 15;

    private static final int BUSY_STEPS = 100;

    private Rehearsal() {}

    public static void main(String[] args) {
        MPI.Init(args);
        try (Intracomm comm = MPI.COMM_WORLD.dup();
                Datatype strided = Datatype.createVector(LONG_COUNT / 2, 1, 2, MPI.DOUBLE)) {
            strided.commit();
            for (int count : new int[] {1, LONG_COUNT}) {
                exchange(comm, new byte[RANKS * count], new byte[RANKS * count], count, MPI.BYTE);
                exchange(comm, new int[RANKS * count], new int[RANKS * count], count, MPI.INT);
                exchange(comm, new long[RANKS * count], new long[RANKS * count], count, MPI.LONG);
                exchange(comm, new double[RANKS * count], new double[RANKS * count], count, MPI.DOUBLE);
                exchange(
                        comm,
                        MPI.newDoubleBuffer(RANKS * count),
                        MPI.newDoubleBuffer(RANKS * count),
                        count,
                        MPI.DOUBLE);
            }
            comm.bcast(new double[LONG_COUNT], 1, strided, 0);
            // Enough for links to earn their lanes.
            for (int step = 0; step < BUSY_STEPS; step++) {
                comm.allReduce(1.0, MPI.SUM);
            }
            otherFamilies(comm);
            try (Intracomm part = comm.split(comm.getRank() / 2, 0)) {
                access(part, Win.allocate(Double.BYTES, Double.BYTES, MPI.INFO_NULL, part));
                access(part, new Win(Span.of(new double[1]), MPI.INFO_NULL, part));
            }
            recover(comm.split(comm.getRank() / 2, 0));
            comm.barrier();
            // Programs print their results.
            System.out.printf("%s %d %.1f%n", List.of(MPI.getProcessorName()), comm.getRank(), MPI.wtime());
        }
        MPI.Finalize();
    }

    private static void otherFamilies(Intracomm comm) {
        Span out = Span.of(new double[] {comm.getRank()});
        Span in = Span.of(new double[1]);
        int next = (comm.getRank() + 1) % RANKS;
        comm.bSend(out, next, 0);
        Message message = new Message();
        message.mProbe(MPI.ANY_SOURCE, 0, comm);
        Request.waitAny(new Request[] {message.imRecv(in)});
        comm.scan(out, in, MPI.SUM);
        comm.pack(out, Span.of(new byte[Double.BYTES]), 0);
        int[] ones = {1, 1, 1};
        int[] places = {0, 1, 2};
        comm.allToAllv(new int[RANKS], ones, places, MPI.INT, new int[RANKS], ones, places, MPI.INT);
        try (CartComm ring = comm.createCart(new int[] {RANKS}, new boolean[] {true}, false)) {
            ring.neighborAllGather(out, Span.of(new double[2]));
        }
    }

    private static void access(Intracomm comm, Win window) {
        int next = (comm.getRank() + 1) % comm.getSize();
        double[] item = {comm.getRank()};
        try (window) {
            window.fence(0);
            window.accumulate(item, 1, MPI.DOUBLE, next, 0L, 1, MPI.DOUBLE, MPI.SUM);
            window.fence(MPI.MODE_NOSUCCEED);
            window.post(comm.getGroup(), 0);
            window.start(comm.getGroup(), 0);
            window.put(item, 1, MPI.DOUBLE, next, 0L, 1, MPI.DOUBLE);
            window.complete();
            window.waitFor();
            comm.barrier();
            window.lock(MPI.LOCK_SHARED, next, 0);
            window.get(item, 1, MPI.DOUBLE, next, 0L, 1, MPI.DOUBLE);
            window.flush(next);
            window.unlock(next);
        }
    }

    /** A rank would otherwise load and link this while all its job waits. */
    private static void recover(Intracomm broken) {
        broken.revoke();
        try (broken;
                Intracomm living = broken.shrink()) {
            living.agree(living.allReduce(1, MPI.SUM));
        }
    }

    private static void exchange(Intracomm comm, Object out, Object in, int count, Datatype type) {
        int next = (comm.getRank() + 1) % RANKS;
        int last = (next + 1) % RANKS;
        Request receive = comm.iRecv(in, count, type, last, 0);
        comm.send(out, count, type, next, 0);
        receive.waitFor();
        Request.waitAll(new Request[] {comm.iRecv(in, count, type, last, 0), comm.iSend(out, count, type, next, 0)});
        Request send = comm.iSend(out, count, type, next, 0);
        comm.probe(MPI.ANY_SOURCE, 0);
        comm.recv(in, count, type, last, 0).getCount(type);
        send.waitFor();
        comm.sendRecv(out, count, type, next, 0, in, count, type, last, 0);
        comm.bcast(out, count, type, 0);
        comm.reduce(out, in, count, type, MPI.MAX, 0);
        comm.allReduce(out, in, count, type, MPI.SUM);
        comm.gather(out, count, type, in, count, type, 0);
        comm.scatter(out, count, type, in, count, type, 0);
        comm.allGather(out, count, type, in, count, type);
        comm.allToAll(out, count, type, in, count, type);
    }
}
