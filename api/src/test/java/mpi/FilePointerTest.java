package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilePointerTest {
    @TempDir
    Path folder;

    @Test
    void theOwnPointerCountsEtypesOfTheView() {
        Cluster.simulated(1).seeds(1).run(world -> {
            try (File file = TestFiles.scratch(world, folder)) {
                file.write(Ints.array(10, i -> i), 10, MPI.INT);
                assertEquals(40, file.getPosition());
                TestFiles.interleave(file, 1, 4, "native");
                assertEquals(0, file.getPosition());
                file.seek(-1, MPI.SEEK_END);
                assertEquals(2, file.getPosition());
                int[] got = {-1, -1};
                assertEquals(1, file.read(got, 2, MPI.INT).getCount(MPI.INT));
                assertArrayEquals(new int[] {9, -1}, got);
                assertEquals(4, file.getPosition());
                file.writeAt(0, got, 1, MPI.INT);
                file.seek(-3, MPI.SEEK_CUR);
                assertEquals(1, file.getPosition());
                Errors.expect(MPI.ERR_ARG, () -> file.seek(-2, MPI.SEEK_CUR), "-2 from 1");
                file.setSize(38);
                file.seek(0, MPI.SEEK_END);
                assertEquals(3, file.getPosition());
                Status cut = file.readAt(1, got, 2, MPI.INT);
                assertEquals(MPI.UNDEFINED, cut.getCount(MPI.INT));
                assertEquals(6, cut.getCount(MPI.BYTE));
            }
        });
    }

    @Test
    void orderedAccessFollowsTheRanks() {
        Cluster.simulated(4).run(world -> {
            int rank = world.getRank();
            int first = rank * (rank - 1) / 2;
            try (File file = TestFiles.scratch(world, folder)) {
                file.setView(0, MPI.INT, MPI.INT, "external32");
                file.writeOrdered(Ints.array(rank, i -> first + i), rank, MPI.INT);
                int[] more = {6 + rank};
                file.writeOrderedBegin(more, 1, MPI.INT);
                assertEquals(1, file.writeOrderedEnd(more).getCount(MPI.INT));
                assertEquals(10, file.getPositionShared());
                assertEquals(0, file.getPosition());
                assertArrayEquals(Ints.array(10, i -> i), TestFiles.ints(world, folder, ByteOrder.BIG_ENDIAN));

                file.seekShared(-9, MPI.SEEK_END);
                file.readOrdered(more, 1, MPI.INT);
                assertEquals(1 + rank, more[0]);
                file.seekShared(3, MPI.SEEK_CUR);
                file.readOrderedBegin(more, 1, MPI.INT);
                assertEquals(rank < 2 ? 1 : 0, file.readOrderedEnd(more).getCount(MPI.INT));
                assertEquals(rank < 2 ? 8 + rank : 1 + rank, more[0]);
                Errors.expect(MPI.ERR_ARG, () -> file.seekShared(-1, MPI.SEEK_SET));
                assertEquals(12, file.getPositionShared());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "messages"})
    void theSharedPointerHandsOutEachPlaceOnceWhileRankZeroIsAway(String kind) {
        CountDownLatch written = new CountDownLatch(2);
        ThreadRanks.of(3).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "shared_pointer", kind)) {
                assertEquals(kind, file.getInfo().get("shared_pointer"));
                file.setView(0, MPI.INT, MPI.INT, "native");
                if (rank == 0) {
                    assertTrue(written.await(1, TimeUnit.MINUTES));
                }
                for (int i = 0; i < 50; i += 2) {
                    Request request = file.iWriteShared(new int[] {50 * rank + i}, 1, MPI.INT);
                    file.writeShared(new int[] {50 * rank + i + 1}, 1, MPI.INT);
                    request.waitFor();
                }
                written.countDown();
                int[] all = TestFiles.ints(world, folder);
                assertArrayEquals(
                        Ints.array(50, i -> 50 * rank + i),
                        Arrays.stream(all).filter(value -> value / 50 == rank).toArray());

                file.seekShared(0, MPI.SEEK_SET);
                int[] seen = new int[150];
                int[] one = new int[1];
                while (file.iReadShared(one, 1, MPI.INT).waitStatus().getCount(MPI.INT) == 1) {
                    seen[one[0]]++;
                }
                world.allReduce(seen, 150, MPI.INT, MPI.SUM);
                assertArrayEquals(Ints.array(150, _ -> 1), seen);
                expectNoPointerFile();
            }
        });
        assertEquals(0, folder.toFile().list().length);
    }

    private static void expectNoPointerFile() {
        String job = LocalRank.current().engine.bootstrap().jobId();
        String[] left = Path.of("/dev/shm").toFile().list((_, name) -> name.contains(job + "-pointer"));
        assertArrayEquals(new String[0], left);
    }

    @Test
    void appendingAndSequentialFilesStartAtTheEnd() {
        String name = folder.resolve("data").toString();
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            if (rank == 0) {
                Files.write(Path.of(name), new byte[8]);
            }
            int mode = MPI.MODE_WRONLY | MPI.MODE_APPEND | MPI.MODE_SEQUENTIAL | MPI.MODE_DELETE_ON_CLOSE;
            try (File file = new File(world, name, mode)) {
                assertEquals(mode, file.getAMode());
                assertEquals(8, file.getPosition());
                assertEquals(8, file.getPositionShared());
                file.writeOrdered(new int[] {1 + rank}, 1, MPI.INT);
                file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "native");
                assertEquals(16, file.getView().getDisp());
                file.writeOrdered(new int[] {3 + rank}, 1, MPI.INT);
                assertArrayEquals(new int[] {0, 0, 1, 2, 3, 4}, TestFiles.ints(world, folder));
                Errors.expect(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.seekShared(0, MPI.SEEK_SET), name);
                Errors.expect(MPI.ERR_UNSUPPORTED_OPERATION, () -> file.setSize(0), name);
            }
        });
    }
}
