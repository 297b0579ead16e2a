package dev.verba.engine.file;

import static dev.verba.engine.file.Descriptor.O_CREAT;
import static dev.verba.engine.file.Descriptor.O_EXCL;
import static dev.verba.engine.file.Descriptor.O_RDONLY;
import static dev.verba.engine.file.Descriptor.O_RDWR;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.file.FileException.Problem;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The descriptor for other systems must do what Linux's does. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"linux", "channel"})
class DescriptorTest {
    private static final int OWNER_ONLY = 0x180;

    @Parameter
    String kind;

    @TempDir
    Path folder;

    private Descriptor open(String name, int flags) {
        String path = folder.resolve(name).toString();
        return kind.equals("linux")
                ? LinuxDescriptor.open(path, flags, OWNER_ONLY)
                : ChannelDescriptor.open(path, flags, OWNER_ONLY);
    }

    private static void expect(Problem problem, Executable call) {
        assertEquals(problem, assertThrows(FileException.class, call).problem());
    }

    @Test
    void readsWritesAndResizesEvenWhenInterrupted() throws IOException {
        Descriptor file = open("data", O_RDWR | O_CREAT | O_EXCL);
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
        file.preallocate(3);
        assertEquals(6, file.size());
        file.preallocate(7);
        file.sync();
        file.close();
        assertTrue(Thread.interrupted());
        Path path = folder.resolve("data");
        assertArrayEquals(new byte[] {0, 0, 1, 2, 0, 0, 0}, Files.readAllBytes(path));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(path)));
    }

    @Test
    void aLockKeepsOutAnotherDescriptorOfThisProcess() throws Exception {
        Descriptor one = open("data", O_RDWR | O_CREAT);
        Descriptor other = open("data", O_RDWR);
        assertTrue(one.hasLocks() && one.lock(true, 4, Descriptor.TO_THE_END));
        assertTrue(other.hasLocks() && other.lock(true, 0, 4));
        other.unlock();
        AtomicBoolean released = new AtomicBoolean();
        FutureTask<Boolean> waiter = new FutureTask<>(() -> other.lock(false, 100, 1) && released.get());
        Thread.ofPlatform().start(waiter).join(50);
        assertFalse(waiter.isDone());
        released.set(true);
        one.unlock();
        assertTrue(waiter.get());
        one.close();
        other.close();
    }

    @Test
    void failuresHaveTheirClasses() throws Exception {
        Files.createFile(folder.resolve("data"));
        Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertEquals(0, new ProcessBuilder("mkfifo", folder + "/pipe").start().waitFor());
        expect(Problem.NO_SUCH_FILE, () -> open("missing", O_RDWR));
        expect(Problem.FILE_EXISTS, () -> open("data", O_RDWR | O_CREAT | O_EXCL));
        for (String name : new String[] {".", "data/inner", "loop", "pipe", "n".repeat(300)}) {
            expect(Problem.BAD_FILE, () -> open(name, O_RDONLY));
        }
        Descriptor full = open("/dev/full", O_RDWR);
        try (Arena arena = Arena.ofConfined()) {
            expect(Problem.NO_SPACE, () -> full.write(arena.allocate(1).address(), 1, 0));
        }
        full.close();
    }
}
