package dev.verba.tests.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mpi.MPI;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that were compiled against Open MPI's bindings link and run. */
class OpenMpiCompatibilityTest {
    private static final Path PROGRAM = OpenMpiStubs.RESOURCES.resolve("OldProgram.java");

    @TempDir
    static Path stubFolder;

    private static OpenMpiStubs stubs;

    @BeforeAll
    static void compileStubs() throws IOException {
        stubs = new OpenMpiStubs();
        stubs.compileInto(stubFolder);
    }

    @Test
    void everySignatureLinks() throws IOException, ClassNotFoundException {
        List<String> faults = new ArrayList<>();
        long members = 0;
        URL[] path = {stubFolder.toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            for (String name : stubs.binaryNames()) {
                Class<?> old = loader.loadClass(name);
                members += Linkage.members(old).count();
                Linkage.faults(old, Class.forName(name)).forEach(fault -> faults.add(name + " " + fault));
            }
        }
        assertEquals(List.of(), faults);
        assertTrue(members > 650, "only " + members + " members were read");
    }

    @Test
    void everyConstantHasItsValue() throws ReflectiveOperationException {
        assertEquals(MPI.ERR_WIN, stubs.constantsOf("MPI").get("ERR_WIN"));
        for (String type : List.of("MPI", "Comm", "Win")) {
            for (Map.Entry<String, Integer> constant : stubs.constantsOf(type).entrySet()) {
                Object value =
                        Class.forName("mpi." + type).getField(constant.getKey()).get(null);
                assertEquals(constant.getValue(), value, constant.getKey());
            }
        }
    }

    /** The stubs stay on the class path, as a forgotten mpi.jar would. */
    @Test
    void aClassFileRunsUnchanged(@TempDir Path classes) {
        OpenMpiStubs.javac("-cp", stubFolder, "-d", classes, PROGRAM);
        String line = "rank %d, digits 12, particle 8 at 1.5, least on 1, clone CartComm, tag 3, got %d, host of 2,"
                + " caught true MPI_ERR_RANK";
        assertEquals(
                List.of(line.formatted(0, 11), line.formatted(1, 10)),
                Command.mpiexec("-np", 2, "java", "-cp", stubFolder + File.pathSeparator + classes, "OldProgram")
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }

    @Test
    void itsSourceCompilesToo(@TempDir Path classes) {
        OpenMpiStubs.javac("-cp", System.getProperty("java.class.path"), "-d", classes, PROGRAM);
    }

    @Test
    void eachKindOfBreakWouldBeNoticed() {
        List<String> faults = Linkage.faults(Before.class, After.class);
        for (String word : List.of("Cloneable", "widened", "nowStatic", "nowFinal", "hidden", "added", "abstract")) {
            assertTrue(faults.stream().anyMatch(fault -> fault.contains(word)), word + " in " + faults);
        }
        assertEquals(7, faults.size(), faults::toString);
    }

    public static class Before implements Cloneable {
        public void kept() {}

        public void widened(int count) {}

        public void nowStatic() {}

        public void nowFinal() {}

        public void hidden() {}
    }

    public abstract static class After {
        public void kept() {}

        public void widened(long count) {}

        public static void nowStatic() {}

        public final void nowFinal() {}

        protected void hidden() {}

        protected abstract void added();
    }
}
