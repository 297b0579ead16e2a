package mpi;

import static mpi.TestFiles.committed;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileDatarepTest {
    private static final Cluster ALONE = Cluster.simulated(1).seeds(1);

    @TempDir
    Path folder;

    /** Doubles shrink to floats, and ints grow to longs. */
    private static void registerOdd() {
        File.registerDatarep(
                "odd",
                (type, count, from, to) -> {
                    for (int i = 0; i < count; i++) {
                        var _ = type == MPI.DOUBLE ? to.putDouble(from.getFloat()) : to.putInt((int) from.getLong());
                    }
                },
                (type, count, from, to) -> {
                    assertTrue(from.remaining() <= 65536 && to.remaining() <= 65536);
                    for (int i = 0; i < count; i++) {
                        var _ = type == MPI.DOUBLE ? to.putFloat((float) from.getDouble()) : to.putLong(from.getInt());
                    }
                },
                type -> type == MPI.DOUBLE ? 4 : type == MPI.INT ? 8 : MPI.UNDEFINED);
    }

    private byte[] stored() throws IOException {
        return Files.readAllBytes(folder.resolve("data"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void interleavedDoublesAreStoredAsFloats(boolean collective) {
        Cluster.simulated(3).seeds(1).run(world -> {
            int rank = world.getRank();
            registerOdd();
            // Windows of this size cut values in two.
            try (File file = TestFiles.scratch(world, folder, "cb_buffer_size", "37", "cb_nodes", "2")) {
                Datatype mine = committed(Datatype.createVector(10, 1, 3, MPI.DOUBLE));
                file.setView(4L * rank, MPI.DOUBLE, mine, "ODD");
                assertEquals("ODD", file.getView().getDataRep());
                assertEquals(4 * 28, file.getTypeExtentBytes(mine));
                assertEquals(2, file.getTypeExtent(MPI.INT));

                Datatype everyOther = committed(Datatype.createVector(10, 1, 2, MPI.DOUBLE));
                double[] data = IntStream.range(0, 20)
                        .mapToDouble(i -> i % 2 == 0 ? i / 2 * 3 + rank + 0.5 : -1)
                        .toArray();
                Status written = collective ? file.writeAll(data, 1, everyOther) : file.write(data, 1, everyOther);
                assertEquals(10, written.getCount(MPI.DOUBLE));
                assertEquals(10, file.getPosition());
                world.barrier();
                ByteBuffer expected = ByteBuffer.allocate(120);
                IntStream.range(0, 30).forEach(i -> expected.putFloat(i + 0.5f));
                assertArrayEquals(expected.array(), stored());

                double[] got = new double[20];
                Arrays.fill(got, -1);
                var _ = collective ? file.readAtAll(0, got, 1, everyOther) : file.readAt(0, got, 1, everyOther);
                assertArrayEquals(data, got);
            }
        });
    }

    @Test
    void aNestedStructIsConvertedValueByValue() {
        ALONE.run(world -> {
            registerOdd();
            Datatype record = Datatype.createStruct(
                    new int[] {2, 0, 1}, new int[] {0, 0, 16}, new Datatype[] {MPI.INT, MPI.DOUBLE, MPI.DOUBLE_INT});
            Datatype two = committed(Datatype.createVector(2, 1, 1, record));
            ByteBuffer data = ByteBuffer.allocateDirect(128).order(ByteOrder.nativeOrder());
            ByteBuffer expected = ByteBuffer.allocate(112);
            for (int i = 0; i < 4; i++) {
                data.putInt(32 * i, i)
                        .putInt(32 * i + 4, -i)
                        .putDouble(32 * i + 16, i + 0.25)
                        .putInt(32 * i + 24, 7 + i);
                expected.putLong(i).putLong(-i).putFloat(i + 0.25f).putLong(7L + i);
            }
            try (File file = TestFiles.scratch(world, folder)) {
                file.setView(0, two, two, "odd");
                assertEquals(12, file.getTypeExtentBytes(MPI.DOUBLE_INT));
                file.setView(0, MPI.DOUBLE, MPI.DOUBLE, "odd");
                file.writeShared(data, 2, two);
                assertArrayEquals(expected.array(), stored());
                ByteBuffer got = ByteBuffer.allocateDirect(128).order(ByteOrder.nativeOrder());
                file.iReadAt(0, got, 2, two).waitFor();
                assertEquals(data, got);
            }
        });
    }

    @Test
    void aLongRunGoesInPiecesAndAReadStopsAtTheLastWholeValue() {
        ALONE.run(world -> {
            registerOdd();
            try (File file = TestFiles.scratch(world, folder)) {
                file.setView(0, MPI.INT, MPI.INT, "odd");
                int[] data = Ints.array(20_000, i -> i + 1);
                file.write(data, data.length, MPI.INT);
                assertEquals(160_000, file.getSize());
                file.setSize(160_000 - 3);
                int[] got = new int[data.length];
                assertEquals(19_999, file.readAt(0, got, got.length, MPI.INT).getCount(MPI.INT));
                data[19_999] = 0;
                assertArrayEquals(data, got);
            }
        });
    }

    @Test
    void aConversionThatThrowsOnOneRankFailsAll() {
        Cluster.simulated(3).seeds(1).run(world -> {
            int rank = world.getRank();
            Error[] trouble = {null};
            DatarepConversion copy = (_, _, from, to) -> {
                if (rank == 1 && trouble[0] != null) {
                    throw trouble[0];
                }
                to.put(from);
            };
            File.registerDatarep("moody", copy, copy, _ -> 4);
            try (File file = TestFiles.scratch(world, folder)) {
                TestFiles.interleave(file, rank, 3, "moody");
                int[] data = {rank, 3 + rank};
                file.writeAtAll(0, data, 2, MPI.INT);
                trouble[0] = new AssertionError("not today");
                Errors.expect(MPI.ERR_CONVERSION, () -> file.writeAtAll(0, data, 2, MPI.INT), "write", "not today");
                Errors.expect(MPI.ERR_CONVERSION, () -> file.readAtAll(0, data, 2, MPI.INT), "read conv", "moody");
                if (rank == 1) {
                    MPIException error = Errors.expect(MPI.ERR_CONVERSION, () -> file.write(data, 2, MPI.INT));
                    assertSame(trouble[0], error.getCause());
                }
                trouble[0] = null;
                int[] got = new int[2];
                file.readAtAll(0, got, 2, MPI.INT);
                assertArrayEquals(new int[] {rank, 3 + rank}, got);
            }
        });
    }

    @Test
    void namesAndSizesAreChecked() {
        Cluster.simulated(2).seeds(1).run(world -> {
            int rank = world.getRank();
            registerOdd();
            for (String taken : new String[] {"Odd", "native", "internal", "external32"}) {
                Errors.expect(MPI.ERR_DUP_DATAREP, () -> File.registerDatarep(taken, null, null, _ -> 4), taken);
            }
            Errors.expect(MPI.ERR_ARG, () -> File.registerDatarep("x".repeat(129), null, null, _ -> 4), "129");
            Errors.expect(MPI.ERR_ARG, () -> File.registerDatarep("x", null, null, null), "fileExtent");
            File.registerDatarep("plain", null, null, _ -> 4);
            File.registerDatarep("only" + rank, null, null, _ -> 4);
            File.registerDatarep("broken", null, null, _ -> 4 / rank);
            try (File file = TestFiles.scratch(world, folder)) {
                Errors.expect(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, MPI.INT, MPI.INT, "only0"), "only0");
                Errors.expect(MPI.ERR_NOT_SAME, () -> file.setView(0, MPI.INT, MPI.INT, "only" + rank));
                Errors.expect(MPI.ERR_CONVERSION, () -> file.setView(0, MPI.INT, MPI.INT, "broken"), "by zero");
                Errors.expect(MPI.ERR_CONVERSION, () -> file.setView(0, MPI.SHORT, MPI.SHORT, "odd"), "MPI.SHORT");
                TestFiles.interleave(file, rank, 2, "plain");
                Errors.expect(MPI.ERR_CONVERSION, () -> file.writeAll(new long[1], 1, MPI.LONG), "is null");
                file.writeAtAll(0, new int[] {5 + rank}, 1, MPI.INT);
                assertArrayEquals(new int[] {5, 6}, TestFiles.ints(world, folder));
            }
        });
    }
}
