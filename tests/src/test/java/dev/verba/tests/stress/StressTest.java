package dev.verba.tests.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the jcstress tests: briefly, or with {@code -Dverba.stress=long} under every compiler and its stress modes. */
@Tag("slow")
class StressTest {
    private static final boolean LONG = "long".equals(System.getProperty("verba.stress"));
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    /** A row of jcstress's table, for an allowed outcome that it has seen. */
    private static final Pattern SAMPLES = Pattern.compile(" [1-9][0-9,]* +\\S+% +Acceptable ");

    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "dev.verba.tests.stress.LockHandOverStress",
                "dev.verba.transport.shm.LaneStress",
                "dev.verba.transport.shm.ReplyCellsStress",
                "dev.verba.transport.shm.InboxStress"
            })
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void noForbiddenOutcomeIsSeen(String name, @TempDir Path folder) {
        // The harness is generated here and not in the build, whose linter would refuse it.
        String source = Checkout.path("tests/src/test/java/" + name.replace('.', '/') + ".java")
                .toString();
        String[] options = {
            "-processor",
            "org.openjdk.jcstress.infra.processors.JCStressTestProcessor",
            "-cp",
            CLASS_PATH,
            "-d",
            folder.toString(),
            source
        };
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, options));
        Command command = Command.of(Command.JAVA, NATIVE_ACCESS, "-cp", folder + File.pathSeparator + CLASS_PATH)
                .arguments("org.openjdk.jcstress.Main", "-v", "-c", 2, "-af", "NONE", "-sc", false, "-f", 1, "-fsm", 1)
                .arguments("-strideSize", 4, "-strideCount", 4, "-iters", LONG ? 15 : 3, "-time", 1000)
                .arguments(LONG ? "-jvmArgsPrepend" : "-jvmArgs", NATIVE_ACCESS);
        Result run = command.in(folder)
                .timeout(Duration.ofMinutes(LONG ? 19 : 3))
                .run()
                .expectStatus(0);
        assertTrue(SAMPLES.matcher(run.out()).find(), run::toString);
        System.out.println(run.out().substring(run.out().indexOf("RUN RESULTS")));
    }
}
