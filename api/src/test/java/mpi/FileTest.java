package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTest {
    private static final Cluster ALONE = Cluster.simulated(1).seeds(1);

    @TempDir
    Path folder;

    @Test
    void sizesChangeAndContentsLast() {
        String name = folder.resolve("data").toString();
        Cluster.simulated(3).seeds(1).run(world -> {
            int mode = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_WRONLY;
            try (File file = File.open(world, name, mode, TestFiles.info("file_perm", "0600"))) {
                assertEquals(MPI.IDENT, Group.compare(world.getGroup(), file.getGroup()));
                file.writeAt(4L * world.getRank(), new int[] {1 + world.getRank()}, 1, MPI.INT);
                file.sync();
                file.preallocate(4);
                assertEquals(12, file.getSize());
                file.setSize(8);
                file.preallocate(16);
                file.iWriteAtAll(16, new int[] {5}, 1, MPI.INT).free();
            }
            assertArrayEquals(new int[] {1, 2, 0, 0, 5}, TestFiles.ints(world, folder));
        });
        assertEquals("rw-------", permissionsOf(name));
        ALONE.run(_ -> File.delete(name, MPI.INFO_NULL));
        assertEquals(0, folder.toFile().list().length);
    }

    private static String permissionsOf(String name) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(Path.of(name)));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void theHintsInEffectAreReportedAndNoOthers() {
        Cluster.simulated(2).seeds(1).run(world -> {
            try (File file = TestFiles.scratch(world, folder, "foo", "bar", "cb_buffer_size", "lots")) {
                Map<String, String> expected = new TreeMap<>(Map.of(
                        "cb_buffer_size", "16777216",
                        "cb_nodes", "2",
                        "collective_buffering", "true",
                        "romio_ds_write", "automatic",
                        "shared_pointer", "memory",
                        "mpi_memory_alloc_kinds", "mpi,system",
                        "filename", folder.resolve("data").toString()));
                assertEquals(expected, hintsOf(file));
                file.setInfo(TestFiles.info("cb_nodes", "99", "cb_buffer_size", " 100" + world.getRank()));
                file.setView(0, MPI.INT, MPI.INT, "native", TestFiles.info("romio_ds_write", "DISABLE"));
                expected.putAll(Map.of("cb_buffer_size", "1000", "romio_ds_write", "disable"));
                assertEquals(expected, hintsOf(file));
            }
        });
    }

    private static Map<String, String> hintsOf(File file) {
        Info info = file.getInfo();
        Map<String, String> hints = new TreeMap<>();
        for (int i = 0; i < info.size(); i++) {
            hints.put(info.getKey(i), info.get(info.getKey(i)));
        }
        return hints;
    }

    @Test
    void theViewIsGivenBackEvenIfItsTypeWasFreed() {
        ALONE.run(world -> {
            try (File file = TestFiles.scratch(world, folder)) {
                assertSame(MPI.BYTE, file.getView().getFileType());
                Datatype filetype = TestFiles.committed(Datatype.createVector(2, 1, 3, MPI.INT));
                file.setView(7, MPI.INT, filetype, "internal");
                FileView view = file.getView();
                assertEquals(
                        List.of(7L, MPI.INT, filetype, "internal"),
                        List.of(view.getDisp(), view.getEType(), view.getFileType(), view.getDataRep()));
                assertEquals(4, file.getTypeExtent(filetype));
                filetype.free();
                assertEquals(16, file.getView().getFileType().getExtentBytes());
            }
        });
    }

    @Test
    void external32HasItsOwnSizesAndRefusesWhatDoesNotFit() {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            try (File file = TestFiles.scratch(world, folder, "cb_buffer_size", "3")) {
                Datatype alternate = TestFiles.committed(Datatype.createVector(2, 1, 2, MPI.C_LONG));
                file.setView(4L * rank, MPI.C_LONG, alternate, "external32");
                assertEquals(12, file.getTypeExtentBytes(alternate));
                long[] values = {-1 - rank, 0x01020304 + rank};
                assertEquals(2, file.writeAll(values, 2, MPI.C_LONG).getCount(MPI.C_LONG));
                Errors.expect(
                        MPI.ERR_CONVERSION, () -> file.writeAtAll(0, new long[] {0, rank * (1L << 40)}, 2, MPI.C_LONG));
                assertEquals(
                        "ffffffff" + "fffffffe" + "01020304" + "01020305",
                        HexFormat.of().formatHex(Files.readAllBytes(folder.resolve("data"))));
                file.setSize(14);
                long[] got = {9, 9};
                assertEquals(2 - rank, file.readAtAll(0, got, 2, MPI.C_LONG).getCount(MPI.C_LONG));
                assertArrayEquals(new long[] {values[0], rank == 0 ? values[1] : 9}, got);
            }
        });
    }

    @Test
    void aLongAccessGoesInBoundedPiecesAndCloseWaitsForIt() {
        int count = 5 << 20;
        ALONE.run(world -> {
            int[] values = Ints.array(count, i -> i);
            int[] got = new int[count];
            try (File file = TestFiles.scratch(world, folder)) {
                file.setView(0, MPI.INT, MPI.INT, "external32");
                file.write(values, count, MPI.INT);
                file.iReadAt(0, got, count, MPI.INT).free();
                assertEquals(1, Cluster.counter("io_reads"));
            }
            assertTrue(Arrays.equals(values, got));
            assertTrue(Cluster.counter("scratch_bytes") < 5 << 20);
        });
    }

    @MpiTest(ranks = 2)
    void anInterruptedThreadKeepsItsFileAndItsFlag(Intracomm world) throws Exception {
        Thread.currentThread().interrupt();
        try (File file = TestFiles.scratch(world, folder)) {
            file.writeOrdered(new int[] {5}, 1, MPI.INT);
            file.sync();
            int[] got = new int[2];
            file.readAt(0, got, 2, MPI.INT);
            assertArrayEquals(new int[] {5, 5}, got);
        }
        assertTrue(Thread.interrupted());
    }
}
