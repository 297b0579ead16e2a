package dev.verba.tests.mpj;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.nio.file.Path;

/** What a user of MPJ Express gets in place of it. */
final class MpjHome {
    static final Path FOLDER = Path.of(
            Command.bin("verba-info", "--mpj-home").run().expectStatus(0).out().strip());
    static final Path JAR = FOLDER.resolve("lib/mpj.jar");

    private MpjHome() {}

    static Path resource(String name) {
        return Checkout.path("tests/src/test/resources/mpj/" + name);
    }

    static Command javac(Path classes, Object... arguments) {
        return Command.of(Command.JAVA.resolveSibling("javac"), "-J-XX:TieredStopAtLevel=1", "-cp", JAR, "-d", classes)
                .arguments(arguments);
    }

    static Command mpjrun(Path folder, Object... arguments) {
        return Command.of(FOLDER.resolve("bin/mpjrun.sh")).arguments(arguments).in(folder);
    }
}
