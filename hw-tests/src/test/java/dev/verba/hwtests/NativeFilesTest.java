package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An external32 file written here is read by a C program on a native MPI library, and the reverse. */
class NativeFilesTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("verba.checkout"));

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"mpicc.mpich", "mpicc.openmpi"})
    void filesPassBothWays(String compiler, @TempDir Path folder) throws Exception {
        String program = folder.resolve("files").toString();
        String source = CHECKOUT.resolve("hw-tests/src/test/c/files.c").toString();
        Path ours = folder.resolve("ours.bin");
        Path theirs = folder.resolve("theirs.bin");
        NativeExternal32Test.run(folder, compiler, "-Wall", "-Werror", source, "-o", program);

        runSample(folder, "write", ours);
        // MPICH puts arbitrary bytes in holes that lie past the end of the file, as the standard allows.
        Files.write(theirs, new byte[(int) Files.size(ours)]);
        NativeExternal32Test.run(folder, program, ours.toString(), theirs.toString());
        runSample(folder, "read", theirs);
        assertArrayEquals(Files.readAllBytes(theirs), Files.readAllBytes(ours));
    }

    private static void runSample(Path folder, String action, Path file) throws Exception {
        String mpiexec = CHECKOUT.resolve("bin/mpiexec").toString();
        String classes = CHECKOUT.resolve("hw-tests/target/test-classes").toString();
        String main = FileSample.class.getName();
        // The variables that keep a native library off the network would allow only the transport self.
        NativeExternal32Test.run(
                folder, mpiexec, "-n", "2", "--mca", "btl", "self,shm", "-cp", classes, main, action, file.toString());
    }
}
