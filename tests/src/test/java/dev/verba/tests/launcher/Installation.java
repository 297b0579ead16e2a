package dev.verba.tests.launcher;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes copies of the product that a test may change. */
final class Installation {
    private Installation() {}

    /** {@return a folder, with a space in its name, that holds bin, etc and lib} */
    static Path copyInto(Path parent) throws IOException {
        Path home = Files.createDirectory(parent.resolve("verba mpi"));
        Command.of("cp", "-RP", Checkout.path("bin"), Checkout.path("etc"), Checkout.path("launcher/target/lib"), home)
                .run()
                .expectStatus(0);
        // No folder can be made here now, so no copy spends seconds on caches of its own.
        Files.createFile(home.resolve("aot"));
        return home.toRealPath();
    }
}
