package dev.verba.tests.architecture;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class JitBoundariesTest {
    /** The JVM says nothing about a name that matches no method, so a rename would quietly undo a boundary. */
    @Test
    void everyBoundaryNamesAMethod() throws Exception {
        List<String> names = Files.readAllLines(Checkout.path("etc/jit-boundaries")).stream()
                .filter(line -> line.startsWith("dontinline "))
                .map(line -> line.substring("dontinline ".length()))
                .toList();
        assertFalse(names.isEmpty());
        for (String name : names) {
            String[] parts = name.split("::", -1);
            Class<?> type = load(parts[0].replace("*", ""));
            assertTrue(
                    Arrays.stream(type.getDeclaredMethods())
                            .anyMatch(m -> parts[1].equals("*") || m.getName().equals(parts[1])),
                    name);
        }
    }

    /** Before the phase "package", Netty and the mpiJava API still have their own names. */
    private Class<?> load(String name) throws Exception {
        try {
            return Class.forName(name, false, getClass().getClassLoader());
        } catch (ClassNotFoundException e) {
            URL[] mpj = {Checkout.path("mpj/target/classes").toUri().toURL()};
            String source = name.replace("dev.verba.shaded.", "io.").replaceFirst("^mpi\\.", "dev.verba.mpj.");
            return Class.forName(
                    source, false, new URLClassLoader(mpj, getClass().getClassLoader()));
        }
    }
}
