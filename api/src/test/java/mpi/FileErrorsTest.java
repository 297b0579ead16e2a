package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileErrorsTest {
    private static final Cluster THREE = Cluster.simulated(3).seeds(1);
    private static final int NOBODY = 65534;

    @TempDir
    Path folder;

    @Test
    void eachFailureToOpenHasItsClassAndThePath() throws IOException {
        String missing = folder.resolve("missing").toString();
        String present = Files.createFile(folder.resolve("present")).toString();
        int exclusive = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR;
        Cluster.simulated(3).seeds(1).fatal().run(world -> {
            Errors.expect(MPI.ERR_NO_SUCH_FILE, () -> new File(world, missing, MPI.MODE_RDONLY), missing, "new File");
            Errors.expect(MPI.ERR_NO_SUCH_FILE, () -> File.delete(missing), missing);
            Errors.expect(MPI.ERR_FILE_EXISTS, () -> new File(world, present, exclusive), present);
            for (String bad : List.of(folder.toString(), present + "/below", missing + "x".repeat(300), "a\0b")) {
                Errors.expect(MPI.ERR_BAD_FILE, () -> new File(world, bad, MPI.MODE_RDONLY));
            }
            for (int mode : new int[] {
                0, 1024 + MPI.MODE_RDWR, MPI.MODE_RDONLY | MPI.MODE_CREATE, MPI.MODE_RDWR | MPI.MODE_SEQUENTIAL
            }) {
                Errors.expect(MPI.ERR_AMODE, () -> new File(world, present, mode));
            }
            boolean last = world.getRank() == 2;
            Errors.expect(MPI.ERR_NOT_SAME, () -> new File(world, present, last ? MPI.MODE_RDWR : MPI.MODE_RDONLY));
            Errors.expect(
                    MPI.ERR_NO_SUCH_FILE, () -> new File(world, last ? missing : present, MPI.MODE_RDWR), missing);
            Errors.expect(MPI.ERR_BAD_FILE, () -> new File(world, last ? null : present, MPI.MODE_RDWR));
            Errors.expect(MPI.ERR_COMM, () -> new File(null, present, MPI.MODE_RDWR));
        });
    }

    @Test
    void aDeniedPermissionFailsEveryRank() throws IOException {
        String name = Files.createFile(
                        folder.resolve("secret"),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("---------")))
                .toString();
        ThreadRanks.of(2).run(world -> {
            // The classes that report a failure are loaded while this thread may still read them.
            Errors.expect(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name + "?", MPI.MODE_RDONLY));
            TestFiles.scratch(world, folder).close();
            int own = accessFilesAs(NOBODY);
            try {
                Errors.expect(MPI.ERR_ACCESS, () -> new File(world, name, MPI.MODE_WRONLY), name);
            } finally {
                accessFilesAs(own);
            }
        });
    }

    /** Root may open anything, so its thread becomes another user. Others stay who they are. {@return the old user} */
    @SuppressWarnings("restricted")
    private static int accessFilesAs(int user) {
        Linker linker = Linker.nativeLinker();
        MethodHandle setfsuid = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("setfsuid"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        try {
            return (int) setfsuid.invokeExact(user);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aFullDiskFailsEveryRankAndHangsNone() {
        Cluster.simulated(3).run(world -> {
            int[] values = new int[500];
            Info hints = TestFiles.info("cb_nodes", "1", "cb_buffer_size", "1000");
            try (File file = new File(world, "/dev/full", MPI.MODE_WRONLY, hints)) {
                Errors.expect(MPI.ERR_NO_SPACE, () -> file.write(values, 1, MPI.INT), "/dev/full");
                int count = world.getRank() == 1 ? 1 : 0;
                Errors.expect(MPI.ERR_NO_SPACE, () -> file.writeOrdered(values, count, MPI.INT), "rank 1");
                TestFiles.interleave(file, world.getRank(), 3, "native");
                Errors.expect(MPI.ERR_NO_SPACE, () -> file.writeAll(values, 500, MPI.INT), "/dev/full");
                Errors.expect(MPI.ERR_NO_SPACE, file.iWriteAll(values, 500, MPI.INT)::waitFor);
                Request[] requests = {file.iWrite(values, 1, MPI.INT)};
                Errors.expect(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests), "MPI_ERR_NO_SPACE");
            }
        });
    }

    @Test
    void oneRanksBadArgumentFailsAllAndWritesNothing() {
        Cluster.simulated(3).run(world -> {
            boolean culprit = world.getRank() == 1;
            int[] values = new int[culprit ? 1 : 4];
            try (File file = TestFiles.scratch(world, folder)) {
                TestFiles.interleave(file, world.getRank(), 3, "native");
                Errors.expect(MPI.ERR_BUFFER, () -> file.writeAtAll(0, values, 4, MPI.INT));
                Errors.expect(MPI.ERR_BUFFER, () -> file.writeOrdered(values, 4, MPI.INT));
                Errors.expect(
                        MPI.ERR_ARG,
                        () -> file.iWriteAtAll(culprit ? -1 : 0, values, 1, MPI.INT)
                                .waitFor());
                Errors.expect(MPI.ERR_COUNT, () -> {
                    file.writeAtAllBegin(0, values, culprit ? -1 : 1, MPI.INT);
                    file.writeAtAllEnd(values);
                });
                Errors.expect(MPI.ERR_TYPE, () -> file.setView(0, MPI.INT, culprit ? null : MPI.INT, "native"));
                Errors.expect(
                        MPI.ERR_NOT_SAME, () -> file.setView(0, MPI.INT, MPI.INT, culprit ? "external32" : "native"));
                Errors.expect(MPI.ERR_NOT_SAME, () -> file.setSize(world.getRank()), "size");
                Errors.expect(MPI.ERR_NOT_SAME, culprit ? file::close : file::sync, "CLOSE and SYNC");
                assertEquals(0, file.getSize());
                assertEquals(0, file.getPositionShared());
                assertEquals(4L * world.getRank(), file.getView().getDisp());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"native", "external32"})
    void aBufferThatIsFreedTooEarlyFailsAll(String datarep) {
        Cluster.simulated(2).run(world -> {
            try (File file = TestFiles.scratch(world, folder)) {
                TestFiles.interleave(file, world.getRank(), 2, datarep);
                Request request;
                if (world.getRank() == 1) {
                    try (Arena arena = Arena.ofConfined()) {
                        request = file.iWriteAll(arena.allocate(400), 100, MPI.INT);
                    }
                    world.barrier();
                } else {
                    world.barrier();
                    request = file.iWriteAll(new int[100], 100, MPI.INT);
                }
                Errors.expect(MPI.ERR_BUFFER, request::waitFor);
                assertEquals(0, file.getSize());
            }
        });
    }

    @Test
    void aRefusedCollectiveMovesNoPointerAndCanBeMadeAgain() {
        THREE.run(world -> {
            int rank = world.getRank();
            int[] values = {rank, 3 + rank};
            try (File file = TestFiles.scratch(world, folder)) {
                TestFiles.interleave(file, rank, 3, "native");
                Errors.expect(MPI.ERR_BUFFER, () -> file.writeAll(values, rank == 1 ? 3 : 2, MPI.INT));
                file.writeAll(values, 2, MPI.INT);
                assertArrayEquals(Ints.array(6, i -> i), TestFiles.ints(world, folder));
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, false", "false, true"})
    void aBufferThatIsFreedInMidAccessFailsAllAndLeavesTheFileAlone(String twoPhase, boolean atomic) {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            Arena arena = Arena.ofConfined();
            MemorySegment values = arena.allocateFrom(ValueLayout.JAVA_INT, 7 + rank, 9 + rank);
            DatarepConversion freeing = (_, _, from, to) -> {
                to.put(from);
                if (rank == 1) {
                    arena.close();
                }
            };
            File.registerDatarep("freeing", null, freeing, _ -> 4);
            try (File file = TestFiles.scratch(world, folder, "collective_buffering", twoPhase)) {
                file.writeAtAll(0, new int[] {1, 2, 3, 4}, 4, MPI.INT);
                file.setAtomicity(atomic);
                TestFiles.interleave(file, rank, 2, "freeing");
                Errors.expect(MPI.ERR_BUFFER, () -> file.writeAll(values, 2, MPI.INT));
                int[] expected = twoPhase.equals("true") ? new int[] {1, 2, 3, 4} : new int[] {7, 2, 9, 4};
                assertArrayEquals(expected, TestFiles.ints(world, folder));
            }
        });
    }

    @Test
    void anAtomicAccessThatFailsHalfwayGivesUpItsLock() {
        Cluster.simulated(2).run(world -> {
            int rank = world.getRank();
            int[] calls = {0};
            DatarepConversion failing = (_, _, from, to) -> {
                if (rank == 1 && ++calls[0] == 2) {
                    throw new StackOverflowError();
                }
                to.put(from);
            };
            File.registerDatarep("failing", null, failing, _ -> 4);
            try (File file = TestFiles.scratch(world, folder)) {
                file.setAtomicity(true);
                TestFiles.interleave(file, 0, 2 << 20, "failing");
                int[] values = {1 + rank, 3 + rank, 5 + rank};
                Errors.expect(MPI.ERR_CONVERSION, () -> file.writeAtAll(0, values, 3, MPI.INT));
                file.writeAtAll(0, values, rank == 0 ? 3 : 0, MPI.INT);
                file.readAtAll(0, values, 3, MPI.INT);
                assertArrayEquals(new int[] {1, 3, 5}, values);
            }
        });
    }

    @Test
    void misuseIsRefused() {
        String name = folder.resolve("data").toString();
        int[] one = new int[1];
        THREE.run(world -> {
            File file = TestFiles.scratch(world, folder);
            try (File reader = new File(world, name, MPI.MODE_RDONLY);
                    File writer = new File(world, name, MPI.MODE_WRONLY)) {
                Errors.expect(MPI.ERR_READ_ONLY, () -> reader.write(one, 1, MPI.INT), name);
                Errors.expect(MPI.ERR_READ_ONLY, () -> reader.setSize(1), name);
                Errors.expect(MPI.ERR_ACCESS, () -> writer.readShared(one, 1, MPI.INT), name);
            }
            Errors.expect(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, MPI.INT, MPI.INT, "xdr"), "xdr");
            Errors.expect(MPI.ERR_ARG, () -> file.setView(0, MPI.INT, MPI.SHORT, "native"), "multiple");
            Errors.expect(MPI.ERR_ARG, () -> file.setView(-1, MPI.INT, MPI.INT, "native"));
            Errors.expect(MPI.ERR_ARG, () -> file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "native"));
            Errors.expect(MPI.ERR_TYPE, () -> TestFiles.interleave(file, 0, -1, "native"), "forwards");
            Errors.expect(MPI.ERR_ARG, () -> file.seek(0, 7), "SEEK_SET");
            Errors.expect(MPI.ERR_ARG, () -> file.preallocate(-1));
            Errors.expect(MPI.ERR_ARG, () -> file.writeAt(Long.MAX_VALUE, one, 1, MPI.INT), "2^62");
            TestFiles.interleave(file, 0, 1 << 20, "native");
            Errors.expect(MPI.ERR_ARG, () -> file.writeAt(1L << 50, one, 1, MPI.INT), "2^62");
            Errors.expect(MPI.ERR_REQUEST, () -> file.readAllEnd(one), "Begin");
            file.readAllBegin(one, 1, MPI.INT);
            Errors.expect(MPI.ERR_REQUEST, () -> file.readAllBegin(one, 1, MPI.INT), "End");
            Errors.expect(MPI.ERR_REQUEST, () -> file.writeAllEnd(one));
            assertEquals(0, file.readAllEnd(one).getCount(MPI.INT));
            file.close();
            assertTrue(file.isNull());
            Errors.expect(MPI.ERR_FILE, file::getSize, name);
            Errors.expect(MPI.ERR_FILE, file::close, name);
        });
    }

    @Test
    void handlersAreGivenTheFile() {
        THREE.run(world -> {
            List<File> seen = new ArrayList<>();
            Errhandler recorder = File.createErrhandler((file, _) -> seen.add(file));
            assertSame(MPI.ERRORS_RETURN, File.getDefaultErrhandler());
            Errors.expect(MPI.ERR_ERRHANDLER, () -> world.setErrhandler(recorder));
            File.setDefaultErrhandler(recorder);
            Errors.expect(MPI.ERR_NO_SUCH_FILE, () -> File.delete(folder + "/missing"));
            assertTrue(seen.removeFirst().isNull());
            try (File file = new File(world, "/dev/full", MPI.MODE_WRONLY)) {
                assertSame(recorder, file.getErrhandler());
                file.callErrhandler(MPI.ERR_IO);
                Errors.expect(MPI.ERR_NO_SPACE, file.iWrite(new int[1], 1, MPI.INT)::waitFor);
                assertEquals(List.of(file, file), seen);
            }
        });
        Errors.expectAbort(MPI.ERR_FILE, Cluster.simulated(1), world -> {
            try (File file = new File(world, "/dev/null", MPI.MODE_RDONLY)) {
                file.setErrhandler(MPI.ERRORS_ARE_FATAL);
                file.callErrhandler(MPI.ERR_FILE);
            }
        });
    }
}
