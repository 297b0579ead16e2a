package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Standard input, output and error between the user and the ranks. */
class StreamsTest {
    @Test
    @Tag("slow")
    void linesStayWholeHoweverTheyAreWrittenAndHoweverLong() {
        String script = """
                r=$PMI_RANK; i=0
                while [ $i -lt 2000 ]; do printf $r; printf $r$r; echo $r; i=$((i + 1)); done
                head -c 1000000 /dev/zero | tr '\\0' $r; echo
                printf $r$r
                """;
        Result result = Command.mpiexec("-n", 3, "sh", "-c", script).run().expectStatus(0);
        Map<String, Long> counts =
                result.out().lines().collect(Collectors.groupingBy(line -> line, Collectors.counting()));
        assertEquals(9, counts.size());
        for (String rank : List.of("0", "1", "2")) {
            assertEquals(2000, counts.get(rank.repeat(4)));
            assertEquals(1, counts.get(rank.repeat(1_000_000)));
            assertEquals(1, counts.get(rank.repeat(2)));
        }
    }

    @Test
    void anyBytesPassFromInputToOutputUnchanged(@TempDir Path folder) throws IOException {
        byte[] bytes = new byte[3_000_001];
        new Random(1).nextBytes(bytes);
        Files.write(folder.resolve("in"), bytes);
        shell("\"$0\" -n 3 cat <in >out").in(folder).run().expectStatus(0);
        assertArrayEquals(bytes, Files.readAllBytes(folder.resolve("out")));
    }

    @Test
    @Tag("slow")
    void aLineLargerThanTheLaunchersHeapGetsThrough() {
        Result result = shell("JDK_JAVA_OPTIONS=-Xmx24m \"$0\" -n 1 head -c 100000000 /dev/zero | wc -c")
                .run();
        assertEquals("100000000", result.out().strip());
    }

    @Test
    void aPromptAppearsAndOnlyRankZeroGetsTheAnswer() throws IOException {
        String script = "[ $PMI_RANK = 0 ] && printf 'Name? '; read -r name; echo \"$PMI_RANK got '$name'\" >&2";
        try (Running job = Command.mpiexec("-n", 2, "sh", "-c", script).start()) {
            job.awaitOutput("Name? "::equals);
            job.type("Ada\n");
            assertEquals(
                    List.of("0 got 'Ada'", "1 got ''"),
                    job.finish().expectStatus(0).err().lines().sorted().toList());
        }
    }

    @Test
    void tagsNameTheRankAndTheStream() {
        Result result = Command.mpiexec("-n", 2, "--tag-output", "sh", "-c", "printf 'a\\nb\\n'; echo c >&2")
                .run();
        assertEquals(
                List.of("[1,0]<stdout>:a", "[1,0]<stdout>:b", "[1,1]<stdout>:a", "[1,1]<stdout>:b"),
                result.expectErrorOnce("[1,1]<stderr>:c\n").sortedLines());
    }

    @Test
    void outputThatCannotBeWrittenFailsTheJob() {
        shell("\"$0\" -n 1 echo lost >/dev/full").run().expectStatus(1).expectErrorOnce("cannot write");
        Result result = shell("\"$0\" -n 2 yes | head -n 1").run();
        assertTrue(result.out().equals("y\n") && result.err().contains("cannot write"), result::toString);
    }

    /** {@return a script in which $0 is mpiexec} */
    private static Command shell(String script) {
        return Command.of("sh", "-c", script, Checkout.path("bin/mpiexec"));
    }
}
