package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.JobFiles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** A window's memory, lifetime, attributes and error handlers. */
class WindowHandleTest {
    @Test
    void aWindowOnTheProgramsMemoryHandsOutOnlyWhatCanBeLoaded() {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            Span own = Span.of(MPI.newIntBuffer(8).put(3, 40 + rank)).slice(2, 5);
            try (Win direct = new Win(own, null, world);
                    Win heap = new Win(new int[8], 8, 1, null, world);
                    Win dynamic = new Win(null, world)) {
                assertEquals(0, direct.sharedQuery(1 - rank).getBuffer().capacity());
                assertEquals(4, direct.sharedQuery(1 - rank).getDispUnit());
                assertEquals(20, direct.sharedQuery(MPI.PROC_NULL).getSize());
                assertEquals(40 + rank, direct.sharedQuery(rank).getBuffer().getInt(4));
                assertEquals(0, heap.sharedQuery(MPI.PROC_NULL).getSize());
                dynamic.setErrhandler(MPI.ERRORS_RETURN);
                Errors.expect(MPI.ERR_RMA_FLAVOR, () -> dynamic.sharedQuery(0));
            }
        });
    }

    @Test
    void sharedPartsFollowOneAnotherUnlessGapsAreAllowed() {
        Cluster.simulated(3).seeds(1).run(world -> {
            int rank = world.getRank();
            try (Win win = Win.allocateShared(3L * rank, 1 + rank, null, world)) {
                assertEquals(3, distance(win, 1, 2));
                assertEquals(3, win.sharedQuery(MPI.PROC_NULL).getSize());
                assertEquals(3, win.sharedQuery(2).getDispUnit());
                assertEquals(MPI.WIN_FLAVOR_SHARED, win.getAttr(MPI.WIN_CREATE_FLAVOR));
                world.barrier();
                String prefix =
                        "verba-" + LocalRank.current().engine.bootstrap().jobId() + "-window";
                assertEquals(0, JobFiles.folder().toFile().list((_, name) -> name.startsWith(prefix)).length);
            }
            Info gaps = new Info();
            gaps.set("alloc_shared_noncontig", "true");
            gaps.set("unknown", "1");
            try (Win win = Win.allocateShared(3, 1, gaps, world)) {
                assertEquals(4096, distance(win, 1, 2));
                assertEquals("true", win.getInfo().get("alloc_shared_noncontig"));
                assertEquals("false", win.getInfo().get("no_locks"));
                assertNull(win.getInfo().get("unknown"));
            }
        });
    }

    private static long distance(Win win, int from, int to) {
        return win.sharedQuery(to).getSegment().address()
                - win.sharedQuery(from).getSegment().address();
    }

    @Test
    void whenOneRankAsksTooMuchEveryRankFails() {
        Cluster.simulated(3).seeds(1).run(world -> {
            for (long tooMuch : new long[] {1L << 56, Long.MAX_VALUE}) {
                long bytes = world.getRank() == 1 ? tooMuch : 8;
                Errors.expect(MPI.ERR_NO_MEM, () -> Win.allocate(bytes, 1, null, world), "Rank 1");
                Errors.expect(MPI.ERR_NO_MEM, () -> Win.allocateShared(bytes, 1, null, world), "file system");
                Errors.expect(MPI.ERR_NO_MEM, () -> MPI.allocMem(tooMuch, null));
            }
        });
    }

    @Test
    void freedMemoryThrows() {
        Cluster.simulated(2).run(world -> {
            for (Win win : List.of(Win.allocate(8, 1, null, world), Win.allocateShared(8, 1, null, world))) {
                ByteBuffer memory = win.getMemory().getBuffer();
                assertEquals(MPI.getAddress(memory), win.getAttr(MPI.WIN_BASE));
                win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
                win.free();
                assertTrue(win.isNull());
                assertThrows(IllegalStateException.class, () -> memory.get(0));
                Errors.expect(MPI.ERR_BUFFER, () -> world.send(memory, 1, MPI.BYTE, 0, 0));
                Errors.expect(MPI.ERR_WIN, () -> win.fence(0), "freed");
                Errors.expect(MPI.ERR_WIN, win::free);
            }
            AllocatedMemory allocated = MPI.allocMem(100_000, MPI.INFO_NULL);
            ByteBuffer memory = allocated.getBuffer();
            MPI.freeMem(allocated);
            assertThrows(IllegalStateException.class, () -> memory.get(0));
            Errors.expect(MPI.ERR_BASE, allocated::free);
        });
    }

    @MpiTest(ranks = 1)
    void attributesNamesAndHandlersAreKept(Intracomm world) {
        List<Object> told = new ArrayList<>();
        Win win = new Win(MPI.INFO_NULL, world);
        int key = Win.createKeyval((_, _, value) -> told.add(value));
        win.setAttr(key, "first");
        win.deleteAttr(key);
        assertNull(win.getAttr(key));
        win.setAttr(key, "second");
        assertEquals("second", win.getAttr(key));
        win.setName("grid");
        assertEquals("grid", win.getName());
        Errhandler handler = Win.createErrhandler((handle, error) -> {
            assertSame(win, handle);
            told.add(error.getErrorClass());
        });
        win.setErrhandler(handler);
        assertSame(handler, win.getErrhandler());
        win.callErrhandler(MPI.ERR_OTHER);
        Errors.expect(MPI.ERR_RMA_FLAVOR, win::getMemory);
        win.free();
        Win.freeKeyval(key);
        assertEquals(List.of("first", MPI.ERR_OTHER, MPI.ERR_RMA_FLAVOR, "second"), told);
    }

    @Test
    void errorsAreFatalWhateverTheCommunicatorDoes() {
        Errors.expectAbort(
                MPI.ERR_RMA_SYNC, Cluster.simulated(1), world -> new Win(null, world).unlock(0), "in unlock");
    }
}
