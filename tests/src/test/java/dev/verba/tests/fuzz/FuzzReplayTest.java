package dev.verba.tests.fuzz;

import dev.verba.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each fuzz target on its seeds and on all that {@code tests/fuzz} has found. A folder's name is its target's. */
class FuzzReplayTest {
    private static final Path INPUTS = Checkout.path("tests/src/test/fuzz");

    static List<Path> inputs() throws IOException {
        try (Stream<Path> files = Files.walk(INPUTS)) {
            return files.filter(Files::isRegularFile)
                    .map(INPUTS::relativize)
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("inputs")
    void replay(Path input) throws IOException, ReflectiveOperationException {
        Class.forName(input.getName(0).toString())
                .getMethod("fuzzerTestOneInput", byte[].class)
                .invoke(null, (Object) Files.readAllBytes(INPUTS.resolve(input)));
    }
}
