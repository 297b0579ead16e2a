package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Handles and the library in {@code try} blocks. */
@SuppressWarnings("try")
class ClosingTest {
    private static final int SCRATCH = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

    private record Wrapper(AutoCloseable inner) implements AutoCloseable {
        @Override
        public void close() throws Exception {
            inner.close();
        }
    }

    private static void fail() {
        throw new IllegalStateException("deliberate");
    }

    @MpiTest(ranks = 2)
    void everyHandleClosesOnceAndNullOrPredefinedOnesAreLeftAlone(Intracomm world, @TempDir Path folder) {
        List<Freeable> handles = List.of(
                world.dup(),
                world.split(MPI.UNDEFINED, 0),
                world.getGroup(),
                new Info(),
                Datatype.createContiguous(2, MPI.INT),
                Op.ofInts(Integer::sum, true),
                world.sendInit(Span.of(new int[1]), 0, 0),
                MPI.allocMem(8, null),
                Win.allocate(8, 1, null, world));
        for (Freeable handle : handles) {
            try (handle) {
                handle.close();
                assertTrue(handle.isNull(), handle::toString);
            }
        }
        try (Comm comm = world;
                Datatype type = MPI.INT;
                Op op = MPI.SUM;
                Errhandler handler = world.getErrhandler();
                Message message = new Message();
                File file = new File(world, folder.resolve("scratch").toString(), SCRATCH)) {
            assertFalse(file.isNull());
        }
        assertEquals(2, world.allReduce(1, MPI.SUM));
    }

    @MpiTest(ranks = 2)
    void handlesThatACaughtExceptionLeftAreClosed(Intracomm world, @TempDir Path folder) {
        Path path = folder.resolve("scratch");
        for (boolean throwsHere : new boolean[] {true, world.getRank() == 0}) {
            List<Freeable> handles = new ArrayList<>();
            try (Win win = Win.allocate(8, 1, null, world);
                    File file = new File(world, path.toString(), SCRATCH)) {
                handles.addAll(List.of(win, file));
                if (throwsHere) {
                    fail();
                }
            } catch (IllegalStateException e) {
                assertEquals(0, e.getSuppressed().length);
            }
            assertTrue(handles.stream().allMatch(Freeable::isNull));
            world.barrier();
            assertFalse(Files.exists(path));
            world.barrier();
        }
    }

    @Test
    @Tag("slow")
    void anExceptionGetsOutPastEveryHandleWhileTheOthersWait(@TempDir Path folder) {
        RankFailedException failure = assertThrows(
                RankFailedException.class,
                () -> ThreadRanks.of(2).run(world -> {
                    try (Library library = MPI.start();
                            Comm comm = library.world().dup();
                            AllocatedMemory memory = MPI.allocMem(8, null);
                            Win win = new Win(Span.of(memory.getSegment()), null, comm);
                            Request request = comm.iRecv(Span.of(new int[1]), 0, 1);
                            Wrapper file = new Wrapper(
                                    new File(comm, folder.resolve("scratch").toString(), SCRATCH))) {
                        if (world.getRank() == 1) {
                            fail();
                        }
                        comm.recvInt(1, 0);
                    }
                }));
        assertInstanceOf(IllegalStateException.class, failure.getCause());
    }

    @MpiTest(ranks = 2)
    void leavingTheLibrarysBlockInAnyOtherWayFinalizes() {
        try {
            fail();
        } catch (IllegalStateException _) {
            assertEquals(2, sizeFromWithinTheBlock());
        }
        assertTrue(MPI.isFinalized());
    }

    private static int sizeFromWithinTheBlock() {
        try (Library library = MPI.start()) {
            return library.world().getSize();
        }
    }
}
