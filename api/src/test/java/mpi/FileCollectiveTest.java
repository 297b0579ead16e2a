package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCollectiveTest {
    private static final int MIB = 1 << 20;

    @TempDir
    Path folder;

    @MpiTest(ranks = 4)
    void anInterleavedQuarterGibibyteTakesSixteenWrites(Intracomm world) throws Exception {
        int count = 64 * MIB / Long.BYTES;
        int rank = world.getRank();
        try (File file = TestFiles.scratch(world, folder)) {
            long[] data = new long[count];
            for (int i = 0; i < count; i++) {
                data[i] = 4L * i + rank;
            }
            Datatype everyFourth = TestFiles.committed(Datatype.createResized(MPI.LONG, 0, 32));
            file.setView(8L * rank, MPI.LONG, everyFourth, "native");
            file.writeAll(data, count, MPI.LONG);
            assertEquals(16, TestFiles.total(world, "io_writes"));
            assertEquals(256 * MIB, TestFiles.total(world, "io_written_bytes"));
            assertEquals(0, TestFiles.total(world, "io_reads"));
            assertTrue(Cluster.counter("scratch_bytes") < 40 * MIB);

            file.setView(64L * MIB * rank, MPI.LONG, MPI.LONG, "native");
            file.readAll(data, count, MPI.LONG);
            for (int i = 0; i < count; i++) {
                if (data[i] != (long) count * rank + i) {
                    assertEquals((long) count * rank + i, data[i]);
                }
            }
        }
    }

    @Test
    void theHintsSayWhoWritesAndHowMuchAtATime() {
        Cluster.simulated(4).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "cb_nodes", "2", "cb_buffer_size", "400")) {
                TestFiles.interleave(file, rank, 4, "native");
                file.writeAll(Ints.array(250, i -> 4 * i + rank), 250, MPI.INT);
                file.readAtAll(0, new int[250], 250, MPI.INT);
                assertEquals(rank < 2 ? 5 : 0, Cluster.counter("io_writes"));
                assertEquals(rank < 2 ? 5 : 0, Cluster.counter("io_reads"));
                assertArrayEquals(Ints.array(1000, i -> i), TestFiles.ints(world, folder));

                file.setInfo(TestFiles.info("collective_buffering", "false", "romio_ds_write", "disable"));
                file.writeAtAll(0, new int[20], 20, MPI.INT);
                assertEquals(rank < 2 ? 25 : 20, Cluster.counter("io_writes"));
            }
        });
    }

    @Test
    void overlapsDoNotHideAHole() {
        Cluster.simulated(3).run(world -> {
            try (File file = TestFiles.scratch(world, folder)) {
                file.writeAtAll(0, Ints.array(300, _ -> 7), 300, MPI.INT);
                TestFiles.interleave(file, world.getRank() == 2 ? 2 : 0, 3, "native");
                long before = TestFiles.total(world, "io_writes");
                file.writeAll(new int[100], 100, MPI.INT);
                assertEquals(before + 1, TestFiles.total(world, "io_writes"));
                assertArrayEquals(Ints.array(300, i -> i % 3 == 1 ? 7 : 0), TestFiles.ints(world, folder));
            }
        });
    }

    @Test
    void aDistributedArrayReadsBackAsSubarrays() {
        int[] sizes = {12, 10};
        Cluster.simulated(4).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "cb_buffer_size", "70")) {
                int[] kinds = {MPI.DISTRIBUTE_BLOCK, MPI.DISTRIBUTE_CYCLIC};
                int[] blocks = {MPI.DISTRIBUTE_DFLT_DARG, 1};
                Datatype share =
                        Datatype.createDarray(4, rank, sizes, kinds, blocks, new int[] {2, 2}, MPI.ORDER_C, MPI.INT);
                file.setView(0, MPI.INT, TestFiles.committed(share), "external32");
                file.writeAll(Ints.array(30, i -> rank / 2 * 60 + 2 * i + rank % 2), 30, MPI.INT);
                assertArrayEquals(Ints.array(120, i -> i), TestFiles.ints(world, folder, ByteOrder.BIG_ENDIAN));

                int[] box = {12, rank == 3 ? 0 : 3};
                Datatype columns = Datatype.createSubarray(sizes, box, new int[] {0, 3 * rank}, MPI.ORDER_C, MPI.INT);
                file.setView(0, MPI.INT, TestFiles.committed(columns), "external32");
                int[] got = new int[12 * box[1]];
                file.readAll(got, got.length, MPI.INT);
                assertArrayEquals(Ints.array(got.length, i -> i / 3 * 10 + 3 * rank + i % 3), got);
            }
        });
    }

    @Test
    void gigabytesOfHolesAreSkipped() {
        long apart = 3L << 30;
        Cluster.simulated(3).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "cb_buffer_size", "64")) {
                file.setView(
                        4L * rank, MPI.INT, TestFiles.committed(Datatype.createResized(MPI.INT, 0, apart)), "native");
                file.writeAll(Ints.array(4, i -> 10 * i + rank), 4, MPI.INT);
                assertEquals(3 * apart + 12, file.getSize());
                assertEquals(48, TestFiles.total(world, "io_written_bytes"));
                int[] got = {-1, -1, -1};
                assertEquals(2, file.readAtAll(2, got, 3, MPI.INT).getCount(MPI.INT));
                assertArrayEquals(new int[] {20 + rank, 30 + rank, -1}, got);
                file.setView(0, MPI.BYTE, MPI.BYTE, "native");
                file.readAt(2 * apart, got, 3, MPI.INT);
                assertArrayEquals(new int[] {20, 21, 22}, got);
            }
        });
    }

    @Test
    void nonBlockingCollectivesReturnBeforeOthersHaveCalled() {
        Cluster.simulated(3).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "cb_buffer_size", "100")) {
                TestFiles.interleave(file, rank, 3, "native");
                world.recv(null, 0, MPI.INT, rank == 0 ? MPI.PROC_NULL : rank - 1, 0);
                IntBuffer got = MPI.newIntBuffer(80);
                Request[] requests = {
                    file.iWriteAll(Ints.array(40, i -> 3 * i + rank), 40, MPI.INT),
                    file.iWriteAll(Ints.array(40, i -> 120 + 3 * i + rank), 40, MPI.INT),
                    file.iReadAtAll(0, got, 80, MPI.INT)
                };
                assertEquals(80, file.getPosition());
                assertFalse(rank < 2 && requests[0].test());
                world.send(null, 0, MPI.INT, rank == 2 ? MPI.PROC_NULL : rank + 1, 0);
                assertEquals(80, requests[2].waitStatus().getCount(MPI.INT));
                Request.waitAll(requests);
                assertArrayEquals(Ints.array(80, i -> 3 * i + rank), Ints.array(80, got::get));
            }
        });
    }

    @MpiTest(ranks = 3)
    void ranksThatSieveAtOnceLoseNothing(Intracomm world) throws Exception {
        int rank = world.getRank();
        try (File file = TestFiles.scratch(world, folder)) {
            TestFiles.interleave(file, rank, 3, "native");
            for (int round = 0; round < 300; round++) {
                int[] values = Ints.array(2000, i -> i + 1);
                if (rank == 0) {
                    file.write(values, 1, MPI.INT);
                    file.seek(1999, MPI.SEEK_CUR);
                } else {
                    file.write(values, 2000, MPI.INT);
                }
            }
            IntUnaryOperator expected = i -> i % 3 == 0 && i % 6000 != 0 ? 0 : i / 3 % 2000 + 1;
            assertArrayEquals(Ints.array(300 * 6000, expected), TestFiles.ints(world, folder));
        }
    }

    @MpiTest(ranks = 3)
    void atomicAccessesAreNeverMixed(Intracomm world) throws Exception {
        int count = 200;
        try (File file = TestFiles.scratch(world, folder, "romio_ds_write", "disable")) {
            assertFalse(file.getAtomicity());
            file.setAtomicity(true);
            assertTrue(file.getAtomicity());
            TestFiles.interleave(file, 0, 2, "native");
            int[] values = new int[count];
            for (int round = 0; round < 100; round++) {
                Arrays.fill(values, 3 * round + world.getRank());
                file.writeAt(0, values, count, MPI.INT);
                file.readAt(0, values, count, MPI.INT);
                assertArrayEquals(Ints.array(count, _ -> values[0]), values);
            }
        }
    }
}
