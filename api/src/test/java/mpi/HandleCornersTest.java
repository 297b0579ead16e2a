package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the standard says of null handles, bad keys, and the hints that every kind of handle shares. */
class HandleCornersTest {
    private static final String KINDS = "mpi_memory_alloc_kinds";
    private static final String ASSERTED = "mpi_assert_memory_alloc_kinds";
    private static final String ALIGNMENT = "mpi_minimum_memory_alignment";

    private static Info info(String key, String value) {
        Info info = new Info();
        info.set(key, value);
        return info;
    }

    @Test
    void everyBadKeyOnEveryHandleIsAKeyvalError() {
        Cluster.simulated(1).seeds(1).run(world -> {
            Win win = new Win(null, world);
            win.setErrhandler(MPI.ERRORS_RETURN);
            int freed = Comm.createKeyval();
            Comm.freeKeyval(freed);
            for (int key : new int[] {MPI.KEYVAL_INVALID, freed, 12345, Win.createKeyval(), MPI.WIN_BASE}) {
                Errors.expect(MPI.ERR_KEYVAL, () -> world.getAttr(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> world.setAttr(key, 1));
                Errors.expect(MPI.ERR_KEYVAL, () -> world.deleteAttr(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> Comm.freeKeyval(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> MPI.INT.getAttr(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> MPI.INT.setAttr(key, 1));
                Errors.expect(MPI.ERR_KEYVAL, () -> MPI.INT.deleteAttr(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> Datatype.freeKeyval(key));
            }
            for (int key : new int[] {MPI.KEYVAL_INVALID, freed, Datatype.createKeyval(), MPI.TAG_UB}) {
                Errors.expect(MPI.ERR_KEYVAL, () -> win.getAttr(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> win.setAttr(key, 1));
                Errors.expect(MPI.ERR_KEYVAL, () -> win.deleteAttr(key));
                Errors.expect(MPI.ERR_KEYVAL, () -> Win.freeKeyval(key));
            }
            Errors.expect(MPI.ERR_ERRHANDLER, () -> win.setErrhandler(Comm.createErrhandler((_, _) -> {})));
            Errors.expect(MPI.ERR_ERRHANDLER, () -> world.setErrhandler(null), "MPI_ERR_ERRHANDLER");
            win.free();
        });
    }

    @Test
    void nullHandlesHaveNamesAndHaveArrived() {
        Cluster.simulated(1).seeds(1).run(world -> {
            Win win = new Win(null, world);
            win.free();
            assertEquals("MPI_WIN_NULL", win.getName());
            assertEquals("MPI_COMM_NULL", world.split(MPI.UNDEFINED, 0).getName());
            assertEquals("MPI_DATATYPE_NULL", MPI.DATATYPE_NULL.getName());
            Prequest in = world.pRecvInit(Span.of(new int[4]), 2, MPI.PROC_NULL, 0, MPI.INFO_NULL);
            assertTrue(in.pArrived(1));
            in.free();
            assertTrue(in.pArrived(0));
            CartComm.createDims(1, new int[0]);
        });
    }

    @Test
    void errorCodesNeedNoInit() {
        CompletableFuture.runAsync(
                        () -> {
                            RankSlot.giveThreadItsOwn(() -> null);
                            int code = MPI.addErrorCode(MPI.addErrorClass());
                            MPI.addErrorString(code, "early");
                            assertEquals("early", MPI.getErrorString(code));
                            assertEquals("MPI_ERR_VALUE_TOO_LARGE", MPI.getErrorString(MPI.ERR_VALUE_TOO_LARGE));
                            assertEquals(MPI.ERR_TAG, MPI.getErrorClass(MPI.ERR_TAG));
                            Errors.expect(MPI.ERR_ARG, () -> MPI.getErrorClass(-5));
                        },
                        Thread.ofPlatform()::start)
                .join();
    }

    @Test
    void theJobSaysWhichHandlerItsRanksStartWith() {
        ThreadRanks.of(1).with("mpi_initial_errhandler", "mpi_errors_abort").run(_ -> {
            assertEquals("mpi_errors_abort", MPI.INFO_ENV.get("mpi_initial_errhandler"));
            assertSame(MPI.ERRORS_ABORT, LocalRank.current().initialErrhandler);
        });
    }

    @Test
    void everyHandleReportsTheKindsOfMemoryOfItsModel(@TempDir Path folder) {
        Cluster.simulated(1).seeds(1).with(KINDS, "cuda,mpi:win_allocate").run(world -> {
            String ofWorld = "mpi,system,mpi:win_allocate";
            assertEquals(ofWorld, MPI.INFO_ENV.get(KINDS));
            try (Session plain = Session.init(MPI.INFO_NULL, MPI.ERRORS_RETURN);
                    Session own = Session.init(info(KINDS, "rocm:device, mpi:alloc_mem"), MPI.ERRORS_RETURN)) {
                assertEquals(ofWorld, plain.getInfo().get(KINDS));
                assertEquals("mpi,system,mpi:alloc_mem", own.getInfo().get(KINDS));
                Group alone = Group.fromSessionPset(own, "mpi://SELF");
                Intracomm derived = Comm.createFromGroup(alone, "", MPI.INFO_NULL, MPI.ERRORS_RETURN);
                expectKinds(world, ofWorld, "system", "system", folder);
                expectKinds(derived, "mpi,system,mpi:alloc_mem", "system,cuda", null, folder);
            }
        });
    }

    private static void expectKinds(Intracomm parent, String granted, String asserted, String kept, Path folder) {
        Info promise = info(ASSERTED, asserted);
        try (Comm comm = parent.dupWithInfo(promise);
                Win win = new Win(promise, parent);
                File file =
                        new File(parent, folder.resolve("a").toString(), MPI.MODE_CREATE | MPI.MODE_RDWR, promise)) {
            for (Info said : List.of(comm.getInfo(), win.getInfo(), file.getInfo())) {
                assertEquals(granted, said.get(KINDS));
                assertEquals(kept, said.get(ASSERTED));
            }
        }
    }

    @Test
    void allocatedMemoryIsAlignedAsAsked() {
        int alignment = 1 << 20;
        Cluster.Program program = world -> {
            int rank = world.getRank();
            Info hints = info(ALIGNMENT, Integer.toString(alignment));
            try (AllocatedMemory memory = MPI.allocMem(10, hints);
                    Win joined = Win.allocateShared(4L * rank, 4, hints, world);
                    Win own = Win.allocate(4, 4, hints, world)) {
                assertEquals(0, memory.getSegment().address() % alignment);
                assertEquals(0, own.getMemory().getSegment().address() % alignment);
                assertEquals(Integer.toString(alignment), own.getInfo().get(ALIGNMENT));
                long first = joined.sharedQuery(1).getSegment().address();
                assertTrue(rank != 1 || first % alignment == 0);
                assertEquals(first + 4, joined.sharedQuery(2).getSegment().address());
                own.fence(0);
                own.put(Span.of(new int[] {rank + 7}), (rank + 1) % 3, 0);
                own.fence(0);
                assertEquals((rank + 2) % 3 + 7, own.getMemory().getBuffer().getInt(0));
            }
            try (Win odd = Win.allocate(4, 4, info(ALIGNMENT, "24"), world)) {
                assertNull(odd.getInfo().get(ALIGNMENT));
            }
        };
        Cluster.simulated(3).seeds(1).run(program);
        ThreadRanks.of(3).run(program::run);
    }

    @Test
    void aFileMovesOnlyWholeEtypes(@TempDir Path folder) {
        Cluster.simulated(2).run(world -> {
            try (File file = new File(world, folder.resolve("a").toString(), MPI.MODE_CREATE | MPI.MODE_RDWR)) {
                file.setView(0, MPI.LONG, MPI.LONG, "native");
                int[] ints = {world.getRank() + 1, 2, 3};
                Errors.expect(MPI.ERR_IO, () -> file.write(ints, 3, MPI.INT), "12 bytes", "etype");
                Errors.expect(MPI.ERR_IO, () -> file.iReadAt(0, Span.of(ints)));
                Errors.expect(MPI.ERR_IO, () -> file.writeShared(ints, 1, MPI.INT));
                Errors.expect(MPI.ERR_IO, () -> file.writeAll(ints, world.getRank() + 1, MPI.INT));
                Errors.expect(MPI.ERR_IO, () -> file.readOrdered(ints, world.getRank() + 1, MPI.INT));
                assertEquals(
                        List.of(0L, 0L, 0L), List.of(file.getSize(), file.getPosition(), file.getPositionShared()));
            }
        });
    }
}
