package dev.verba.tests.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.datatype.memory.LongCopy;
import dev.verba.tests.support.Checkout;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What lies outside the engine is bound in one place each. */
class BindingsTest {
    private static final String OS = "dev.verba.engine.os";

    /** The datatypes lie below the engine, and bind the one function that they need. */
    @Test
    void onlyOsBindsTheCLibrary() {
        noClasses()
                .that()
                .resideOutsideOfPackage(OS)
                .and()
                .doNotHaveFullyQualifiedName(LongCopy.class.getName())
                .should()
                .callMethod(Linker.class, "defaultLookup")
                .check(Library.CLASSES);
    }

    @Test
    void onlyOsMapsFiles() {
        noClasses()
                .that()
                .resideOutsideOfPackage(OS)
                .should()
                .callMethod(FileChannel.class, "map", FileChannel.MapMode.class, long.class, long.class, Arena.class)
                .check(Library.CLASSES);
    }

    @Test
    void theEngineAndTheApiNameNoTransport() throws IOException {
        List<Path> naming = new ArrayList<>();
        for (String module : List.of("progress-engine", "api")) {
            try (Stream<Path> files = Files.walk(Checkout.path(module + "/src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (Files.readString(file).matches("(?s).*\"(shm|rdma|tcp)\".*")) {
                        naming.add(file);
                    }
                }
            }
        }
        assertEquals(List.of(), naming);
    }
}
