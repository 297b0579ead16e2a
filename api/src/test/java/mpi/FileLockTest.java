package mpi;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No write is lost to another that writes holes back, and a wait for a lock holds up nothing else. */
class FileLockTest {
    private static final int KEPT = MPI.MODE_CREATE | MPI.MODE_RDWR;
    private static final Cluster TWO_HOSTS = Cluster.simulated(2).onHosts(rank -> rank);

    @TempDir
    Path folder;

    private String name(String file) {
        return folder.resolve(file).toString();
    }

    @MpiTest(ranks = 2)
    void handlesWithDifferentHintsLoseNothing(Intracomm world) {
        int rank = world.getRank();
        int count = 1 << 15;
        Info hints = TestFiles.info("romio_ds_write", rank == 0 ? "enable" : "disable");
        try (File file = new File(MPI.COMM_SELF, name("data"), KEPT, hints)) {
            Datatype block = Datatype.createContiguous(256, MPI.INT);
            file.setView(1024L * rank, MPI.INT, TestFiles.committed(Datatype.createResized(block, 0, 2048)), "native");
            int[] got = new int[count];
            for (int round = 1; round <= 100; round++) {
                int base = 2 * round + rank;
                int[] values = Ints.array(count, i -> 1000 * i + base);
                file.writeAt(0, values, count, MPI.INT);
                world.barrier();
                file.readAt(0, got, count, MPI.INT);
                assertArrayEquals(values, got);
            }
            assertEquals(rank == 0 ? 100 : 12_800, Cluster.counter("io_writes"));
        }
    }

    @ParameterizedTest
    @CsvSource({"automatic, true", "disable, true", "disable, false"})
    void aWriteWaitsForALockWhileMessagesAndOtherAccessesGoOn(String sieving, String thread) {
        ThreadRanks.of(2).with("io_thread", thread).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "romio_ds_write", sieving);
                    FileChannel other = FileChannel.open(folder.resolve("data"), WRITE)) {
                if (rank == 0) {
                    FileLock lock = other.lock(0, 4, false);
                    Request blocked = file.iWriteAt(0, new int[] {7}, 1, MPI.INT);
                    file.writeAt(4, new int[] {8}, 1, MPI.INT);
                    assertEquals(8, file.getSize());
                    assertEquals(3, world.allReduce(1, MPI.SUM));
                    assertFalse(blocked.test());
                    lock.release();
                    blocked.waitFor();
                } else {
                    assertEquals(3, world.allReduce(2, MPI.SUM));
                }
                assertArrayEquals(new int[] {7, 8}, TestFiles.ints(world, folder));
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"write, false", "write, true", "atomic, true", "collective, false", "sync, true"})
    void aBlockedThreadHoldsUpNoOtherAndOutlastsInterrupts(String call, boolean virtual) {
        ThreadRanks.of(1).run(world -> {
            try (File file = TestFiles.scratch(world, folder);
                    FileChannel other = FileChannel.open(folder.resolve("data"), WRITE)) {
                file.setAtomicity(call.equals("atomic"));
                FileLock lock = other.lock();
                FutureTask<Boolean> blocked = new FutureTask<>(() -> {
                    Thread.currentThread().interrupt();
                    world.send(new int[] {1}, 1, MPI.INT, 0, 0);
                    if (call.equals("sync")) {
                        file.sync();
                    }
                    if (call.equals("collective")) {
                        file.writeAtAll(0, new int[] {5, 6}, 2, MPI.INT);
                    } else {
                        file.writeAt(0, new int[] {5, 6}, 2, MPI.INT);
                    }
                    return Thread.interrupted();
                });
                Thread thread = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(blocked);
                world.recv(new int[1], 1, MPI.INT, 0, 0);
                for (int i = 0; i < 20; i++) {
                    thread.interrupt();
                    thread.join(1);
                    assertEquals(i, world.allReduce(i, MPI.SUM));
                }
                assertEquals(0, file.getSize());
                lock.release();
                assertTrue(blocked.get());
                assertArrayEquals(new int[] {5, 6}, TestFiles.ints(world, folder));
            }
        });
    }

    @MpiTest(ranks = 1)
    void accessesThatWaitForALockTakeBoundedMemory(Intracomm world) throws Exception {
        int count = 1 << 14;
        try (File file = TestFiles.scratch(world, folder);
                FileChannel other = FileChannel.open(folder.resolve("data"), WRITE)) {
            FileLock lock = other.lock();
            Request[] requests = new Request[50];
            for (int i = 0; i < requests.length; i++) {
                int first = i * count;
                requests[i] = file.iWrite(Ints.array(count, k -> first + k), count, MPI.INT);
            }
            assertEquals(8L * 4 * count, Cluster.counter("scratch_bytes_in_use"));
            lock.release();
            Request.waitAll(requests);
            assertArrayEquals(Ints.array(50 * count, i -> i), TestFiles.ints(world, folder));
        }
    }

    @MpiTest(ranks = 2)
    void anAtomicAccessOfSeveralPiecesIsNeverMixed(Intracomm world) {
        int count = 3;
        try (File file = TestFiles.scratch(world, folder)) {
            file.setAtomicity(true);
            TestFiles.interleave(file, 0, 2 << 20, "native");
            int[] values = new int[count];
            for (int round = 0; round < 100; round++) {
                int value = 1 + 2 * round + world.getRank();
                file.iWriteAt(0, Ints.array(count, _ -> value), count, MPI.INT).free();
                assertEquals(count, file.readAt(0, values, count, MPI.INT).getCount(MPI.INT));
                assertArrayEquals(Ints.array(count, _ -> values[0]), values);
            }
        }
    }

    /** {@return the reads that a fine write makes} */
    private static long readsOfAFineWrite(File file, int rank) {
        TestFiles.interleave(file, rank, 2, "native");
        int[] values = Ints.array(50, i -> 2 * i + rank);
        file.writeAt(0, values, 50, MPI.INT);
        long reads = Cluster.counter("io_reads");
        int[] got = new int[50];
        file.readAt(0, got, 50, MPI.INT);
        assertArrayEquals(values, got);
        return reads;
    }

    @Test
    void hostsThatSeeEachOthersLocksSieve() {
        TWO_HOSTS.run(world -> {
            try (File file = TestFiles.scratch(world, folder)) {
                assertEquals(1, readsOfAFineWrite(file, world.getRank()));
                file.setAtomicity(true);
                assertTrue(file.getAtomicity());
            }
        });
    }

    /** A file for each host stands in for a mount whose locks succeed but bind one host. */
    @ParameterizedTest
    @ValueSource(strings = {"automatic", "enable"})
    void hostsThatDoNotSeeEachOthersLocksRelyOnNone(String sieving) {
        TWO_HOSTS.run(world -> {
            int rank = world.getRank();
            new File(MPI.COMM_SELF, name("data" + rank), KEPT).close();
            try (File file = new File(world, name("data" + rank), KEPT, TestFiles.info("romio_ds_write", sieving))) {
                assertEquals("disable", file.getInfo().get("romio_ds_write"));
                assertEquals(0, readsOfAFineWrite(file, rank));
                Errors.expect(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.setAtomicity(true), "flock");
                assertFalse(file.getAtomicity());
            }
        });
    }

    @Test
    void aHandleThatKnowsNothingOfAnotherHostDoesNotSieve() {
        TWO_HOSTS.run(world -> {
            try (File file = new File(MPI.COMM_SELF, name("data"), KEPT, TestFiles.info("romio_ds_write", "enable"))) {
                assertEquals(0, readsOfAFineWrite(file, world.getRank()));
            }
        });
    }

    @Test
    void aLockAtOpeningOnlyPutsOffTheProof() throws Exception {
        try (FileChannel other = FileChannel.open(Files.createFile(folder.resolve("data")), WRITE)) {
            FileLock lock = other.lock();
            Cluster.simulated(2).onHosts(rank -> rank).seeds(1).run(world -> {
                try (File file = TestFiles.scratch(world, folder)) {
                    assertEquals("disable", file.getInfo().get("romio_ds_write"));
                    lock.release();
                    file.setAtomicity(true);
                    assertTrue(file.getAtomicity());
                }
            });
        }
    }
}
