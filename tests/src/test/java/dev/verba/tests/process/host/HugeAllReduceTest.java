package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class HugeAllReduceTest {
    private static final long LIMIT_KIB = 64 << 10;

    @Test
    void aGibibyteNeedsUnder64MibBeyondTheUsersBuffers() {
        Result job = Command.job(2, HugeAllReduce.class, "-Xms4g", "-Xmx4g")
                .timeout(Duration.ofMinutes(4))
                .run()
                .expectStatus(0);
        System.out.print(job.out());
        assertEquals(6, job.out().lines().count(), job::toString);
        for (String line : job.sortedLines()) {
            long kib = Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
            assertTrue(kib > 0 && kib < LIMIT_KIB, job::toString);
        }
    }
}
