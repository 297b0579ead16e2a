package dev.verba.engine.file;

import static dev.verba.engine.file.FileHandle.O_CREAT;
import static dev.verba.engine.file.FileHandle.O_EXCL;
import static dev.verba.engine.file.FileHandle.O_RDONLY;
import static dev.verba.engine.file.FileHandle.O_RDWR;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The descriptor for other systems must do what Linux's does. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"linux", "channel"})
class FileHandleTest {
    private static final int OWNER_ONLY = 0x180;
    private static final int O_NONBLOCK = 0x800;

    @Parameter
    String kind;

    @TempDir
    Path folder;

    private FileHandle open(String name, int flags) {
        String path = folder.resolve(name).toString();
        return kind.equals("linux")
                ? LinuxFileHandle.open(path, flags, OWNER_ONLY)
                : ChannelFileHandle.open(path, flags, OWNER_ONLY);
    }

    private static void expect(int problem, Executable call) {
        assertEquals(problem, assertThrows(Mistake.class, call).errorClass);
    }

    @Test
    void readsWritesAndResizesEvenWhenInterrupted() throws IOException {
        FileHandle file = open("data", O_RDWR | O_CREAT | O_EXCL);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, new byte[] {1, 2, 3, 4});
            Thread.currentThread().interrupt();
            file.write(bytes.address(), 3, 2);
            assertEquals(2, file.read(bytes.address(), 4, 3));
            assertEquals(0, file.read(bytes.address(), 4, 9));
            assertArrayEquals(new byte[] {2, 3, 3, 4}, bytes.toArray(JAVA_BYTE));
        }
        file.resize(4);
        file.resize(6);
        Store store = new Store(file, new Diagnostics(0, System.err::println));
        assertTrue(store.preallocate(3, true) && store.preallocate(3, false));
        assertEquals(6, file.size());
        assertTrue(store.preallocate(8, true) && store.preallocate(10, false));
        file.sync();
        file.close();
        assertTrue(Thread.interrupted());
        Path path = folder.resolve("data");
        assertArrayEquals(new byte[] {0, 0, 1, 2, 0, 0, 0, 0, 0, 0}, Files.readAllBytes(path));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
    }

    @Test
    void aLockKeepsOutAnotherDescriptorOfThisProcess() {
        FileHandle one = open("data", O_RDWR | O_CREAT);
        FileHandle other = open("data", O_RDWR);
        assertTrue(one.hasLocks() && one.tryLock(true, Store.ALL_BYTES + 5, 1));
        assertTrue(other.isLockedAt(Store.ALL_BYTES + 5));
        assertFalse(other.isLockedAt(Store.ALL_BYTES + 7));
        one.unlock();
        assertTrue(one.tryLock(true, 4, Store.ALL_BYTES));
        assertFalse(other.isLockedAt(100), "a lock that starts elsewhere proves nothing");
        assertTrue(other.hasLocks() && other.tryLock(true, 0, 4));
        other.unlock();
        assertFalse(other.tryLock(false, 100, 1));
        one.unlock();
        assertTrue(other.tryLock(false, 100, 1));
        one.close();
        other.close();
    }

    @Test
    void itBlocksAndKnowsItsMount() throws IOException {
        FileHandle file = open("data", O_RDWR | O_CREAT);
        assertEquals(Files.getFileStore(folder).type(), file.mount().type());
        Path data = folder.resolve("data").toRealPath();
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            Path link = all.filter(each -> leadsTo(each, data)).findAny().orElseThrow();
            List<String> info = Files.readAllLines(Path.of("/proc/self/fdinfo").resolve(link.getFileName()));
            assertEquals(0, Integer.parseInt(info.get(1).replace("flags:", "").strip(), 8) & O_NONBLOCK);
        }
        file.close();
    }

    private static boolean leadsTo(Path link, Path target) {
        try {
            return Files.readSymbolicLink(link).equals(target);
        } catch (IOException _) {
            return false; // It has been closed since it was listed.
        }
    }

    @Test
    void failuresHaveTheirClasses() throws Exception {
        Files.createFile(folder.resolve("data"));
        Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertEquals(0, new ProcessBuilder("mkfifo", folder + "/pipe").start().waitFor());
        expect(ErrorClass.NO_SUCH_FILE, () -> open("missing", O_RDWR));
        expect(ErrorClass.FILE_EXISTS, () -> open("data", O_RDWR | O_CREAT | O_EXCL));
        for (String name : new String[] {".", "data/inner", "loop", "pipe", "n".repeat(300)}) {
            expect(ErrorClass.BAD_FILE, () -> open(name, O_RDONLY));
        }
        FileHandle full = open("/dev/full", O_RDWR);
        try (Arena arena = Arena.ofConfined()) {
            expect(ErrorClass.NO_SPACE, () -> full.write(arena.allocate(1).address(), 1, 0));
        }
        full.close();
    }
}
