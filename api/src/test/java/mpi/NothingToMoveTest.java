package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls with no items need no datatype, and accesses to no rank need no buffers either. */
class NothingToMoveTest {
    private static final Object NO_BUFFER = null;

    /** Some ranks name a datatype and others do not. */
    private static Datatype typeOn(Comm comm) {
        return comm.getRank() == 1 ? MPI.DOUBLE : MPI.DATATYPE_NULL;
    }

    @Test
    void messages() {
        Cluster.simulated(2).run(world -> {
            Datatype none = MPI.DATATYPE_NULL;
            int other = 1 - world.getRank();
            int[] kept = {other + 5};
            Prequest again = world.sendInit(kept, 0, none, other, 4);
            again.start();
            Request[] sends = {
                world.iSend(kept, 0, none, other, 0),
                world.isSend(kept, 0, none, other, 1),
                world.ibSend(kept, 0, none, other, 2),
                world.irSend(kept, 0, none, other, 3),
                again
            };
            for (int tag = 0; tag < 4; tag++) {
                assertEquals(0, world.recv(kept, 0, none, other, tag).getCount(MPI.INT));
            }
            Message last = new Message();
            last.mProbe(other, 4, world);
            assertEquals(4, last.mRecv(kept, 0, none).getTag());
            Request.waitAll(sends);
            assertEquals(
                    other,
                    world.sendRecvReplace(kept, 0, none, other, 5, other, 5).getSource());
            Prequest[] parts = {
                world.pSendInit(kept, 2, 0, none, other, 6, null), world.pRecvInit(kept, 2, 0, none, other, 6, null)
            };
            Prequest.startAll(parts);
            parts[0].pReadyRange(0, 1);
            Request.waitAll(parts);
            assertEquals(other + 5, kept[0]);
            Errors.expect(MPI.ERR_TYPE, () -> world.send(kept, 1, none, other, 0));
            Errors.expect(MPI.ERR_BUFFER, () -> world.send((Span) null, other, 0));
        });
    }

    @Test
    void collectives() {
        Cluster.simulated(3).run(world -> {
            Datatype type = typeOn(world);
            int[] in = {world.getRank() + 1};
            int[] out = {-7};
            int[] zeros = new int[3];
            world.bcast(out, 0, type, 1);
            world.gather(in, 0, type, out, 0, type, 0);
            world.gatherv(in, 0, type, out, zeros, zeros, type, 0);
            world.scatter(in, 0, type, out, 0, type, 2);
            world.scatterv(in, zeros, zeros, type, out, 0, type, 2);
            world.allGather(in, 0, type, out, 0, type);
            world.allGatherv(in, 0, type, out, zeros, zeros, type);
            world.allToAll(in, 0, type, out, 0, type);
            world.allToAllv(in, zeros, zeros, type, out, zeros, zeros, type);
            CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
            ring.neighborAllGather(in, 0, type, out, 0, type);
            ring.neighborAllToAllv(in, zeros, zeros, type, out, zeros, zeros, type);
            for (Op op : List.of(MPI.SUM, Op.ofDoubles((left, _) -> left, false))) {
                world.reduce(in, out, 0, type, op, 0);
                world.iAllReduce(in, out, 0, type, op).waitFor();
                world.reduceScatter(in, out, zeros, type, op);
                world.reduceScatterBlock(in, out, 0, type, op);
                world.scan(in, out, 0, type, op);
                world.exScan(in, out, 0, type, op);
                Comm.reduceLocal(in, out, 0, type, op);
            }
            world.allReduce(out, 0, MPI.DATATYPE_NULL, MPI.MAXLOC);
            assertEquals(-7, out[0]);
            assertEquals(6, world.allReduce(in[0], MPI.SUM));
            Errors.expect(
                    MPI.ERR_TYPE,
                    () -> world.allGatherv(in, 0, MPI.INT, out, new int[] {0, 0, 1}, zeros, MPI.DATATYPE_NULL));
        });
    }

    @Test
    void packingAndFiles(@TempDir Path folder) {
        Cluster.simulated(2).run(world -> {
            Datatype type = typeOn(world);
            byte[] packed = new byte[8];
            assertEquals(0, world.packSize(0, type));
            assertEquals(3, world.pack(NO_BUFFER, 0, type, packed, 3));
            assertEquals(3, world.unpack(packed, 3, NO_BUFFER, 0, type));
            assertEquals(3, Datatype.packExternal("external32", NO_BUFFER, 0, type, packed, 3));
            assertEquals(3, Datatype.unpackExternal("external32", packed, 3, NO_BUFFER, 0, type));
            try (File file = new File(world, folder.resolve("empty").toString(), MPI.MODE_CREATE | MPI.MODE_RDWR)) {
                for (String datarep : List.of("native", "external32")) {
                    file.setView(0, MPI.INT, MPI.INT, datarep);
                    assertEquals(0, file.write(NO_BUFFER, 0, type).getCount(MPI.INT));
                    assertEquals(0, file.writeAtAll(4, NO_BUFFER, 0, type).getCount(MPI.INT));
                    assertEquals(0, file.readOrdered(NO_BUFFER, 0, type).getCount(MPI.INT));
                }
                assertEquals(0, file.getSize());
            }
        });
    }

    @Test
    void accesses() {
        Cluster.simulated(2).run(world -> {
            int[] memory = {world.getRank() + 1};
            Datatype none = MPI.DATATYPE_NULL;
            try (Win win = new Win(Span.of(memory), null, world)) {
                win.setErrhandler(MPI.ERRORS_RETURN);
                win.lockAll(0);
                access(win, 1 - world.getRank(), 0, none);
                access(win, MPI.PROC_NULL, 3, MPI.INT);
                access(win, MPI.PROC_NULL, 3, none);
                win.fetchAndOp(NO_BUFFER, NO_BUFFER, MPI.INT, MPI.PROC_NULL, 0L, MPI.SUM);
                win.compareAndSwap(NO_BUFFER, NO_BUFFER, NO_BUFFER, MPI.INT, MPI.PROC_NULL, 0L);
                Span no = null;
                win.put(no, MPI.PROC_NULL, 0);
                win.rGet(no, MPI.PROC_NULL, 0).waitFor();
                win.accumulate(no, MPI.PROC_NULL, 0, MPI.SUM);
                win.getAccumulate(no, no, MPI.PROC_NULL, 0, MPI.SUM);
                win.fetchAndOp(no, no, MPI.PROC_NULL, 0, MPI.SUM);
                win.compareAndSwap(no, no, no, MPI.PROC_NULL, 0);
                win.flush(MPI.PROC_NULL);
                win.flushLocal(MPI.PROC_NULL);
                Errors.expect(MPI.ERR_COUNT, () -> win.put(memory, -1, MPI.INT, MPI.PROC_NULL, 0L, 1, MPI.INT));
                Errors.expect(MPI.ERR_BUFFER, () -> win.put(no, 0, 0));
                Errors.expect(MPI.ERR_TYPE, () -> win.put(memory, 0, none, 0, 0L, 1, none));
                win.unlockAll();
                win.lock(MPI.LOCK_EXCLUSIVE, MPI.PROC_NULL, 0);
                access(win, MPI.PROC_NULL, 1, MPI.INT);
                win.unlock(MPI.PROC_NULL);
            }
            assertArrayEquals(new int[] {world.getRank() + 1}, memory);
        });
    }

    private static void access(Win win, int target, int count, Datatype type) {
        win.put(NO_BUFFER, count, type, target, 0L, count, type);
        win.get(NO_BUFFER, count, type, target, 0L, count, type);
        win.accumulate(NO_BUFFER, count, type, target, 0L, count, type, MPI.SUM);
        win.getAccumulate(NO_BUFFER, count, type, NO_BUFFER, count, type, target, 0L, count, type, MPI.MAX);
        assertTrue(Request.testAll(new Request[] {
            win.rPut(NO_BUFFER, count, type, target, 0L, count, type),
            win.rGet(NO_BUFFER, count, type, target, 0L, count, type),
            win.rAccumulate(NO_BUFFER, count, type, target, 0L, count, type, MPI.REPLACE),
            win.rGetAccumulate(NO_BUFFER, count, type, NO_BUFFER, count, type, target, 0L, count, type, MPI.NO_OP)
        }));
    }
}
