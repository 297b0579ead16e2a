package dev.verba.tests.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class NothingIsLeftTest {
    @Test
    void ofAThousandJobs(@TempDir Path folder) {
        Path classes = Checkout.classPathOf(Landlord.class);
        Result result = Command.of(Command.JAVA, "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
                // The JDK's caches of method handles hold classes softly, which is until memory is short.
                .arguments("-XX:SoftRefLRUPolicyMSPerMB=0", "-cp", classes, Landlord.class.getName())
                .arguments(Checkout.library() + ":" + classes, 1000, folder.resolve("data"))
                .timeout(Duration.ofMinutes(10))
                .run()
                .expectStatus(0);
        assertEquals("left [], handler null\nclass loader gone\n", result.out(), result::toString);
        assertEquals("", result.err());
    }
}
