package dev.verba.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class PumpTest {
    @Property(seed = "1", tries = 10)
    void linesStayWholeAndInOrderHoweverTheyArrive(@ForAll long seed) throws InterruptedException {
        Random random = new Random(seed);
        ByteArrayOutputStream merged = new ByteArrayOutputStream();
        LineMerger merger = new LineMerger(merged, Duration.ofHours(1));
        List<List<String>> written = new ArrayList<>();
        List<Pump> pumps = new ArrayList<>();
        for (int rank = 0; rank < 3; rank++) {
            List<String> lines = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                lines.add("x".repeat(random.nextInt(random.nextInt(10) == 0 ? 200_000 : 30)) + rank);
            }
            written.add(lines);
            boolean waitsForTheRest = random.nextBoolean();
            InputStream in = inPieces(String.join("\n", lines), random.nextLong());
            pumps.add(Pump.start(in, () -> waitsForTheRest, merger.writer(rank + ":"), Assertions::fail));
        }
        Pump.finish(pumps);
        assertEquals(60, merged.toString(UTF_8).lines().count());
        for (int rank = 0; rank < 3; rank++) {
            String tag = rank + ":";
            assertEquals(
                    written.get(rank),
                    merged.toString(UTF_8)
                            .lines()
                            .filter(line -> line.startsWith(tag))
                            .map(line -> line.substring(2))
                            .toList());
        }
    }

    @Test
    void aLineLeftOpenDoesNotHoldOthersForEver() throws Exception {
        ByteArrayOutputStream merged = new ByteArrayOutputStream();
        LineMerger merger = new LineMerger(merged, Duration.ofMillis(10));
        LineMerger.Writer asker = merger.writer("0:");
        asker.write("Name? ".getBytes(UTF_8), 6);
        merger.writer("1:").write("news\n".getBytes(UTF_8), 5);
        asker.write("ok\n".getBytes(UTF_8), 3);
        assertEquals("0:Name? \n1:news\n0:ok\n", merged.toString(UTF_8));
    }

    @Test
    void aStatusLineHoldsNobodyAndIsErased() throws Exception {
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        LineMerger errors = new LineMerger(screen, Duration.ofHours(1));
        errors.writer("").write("5%\033[K\r".getBytes(UTF_8), 6);
        errors.sibling(screen).writer("").write("a\n".getBytes(UTF_8), 2);
        errors.writer("").write("b\n".getBytes(UTF_8), 2);
        assertEquals("5%\033[K\r\033[Ka\nb\n", screen.toString(UTF_8));
    }

    private static InputStream inPieces(String text, long seed) {
        Random random = new Random(seed);
        return new ByteArrayInputStream(text.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, 1 + random.nextInt(1 << random.nextInt(16))));
            }

            @Override
            public synchronized int available() {
                return random.nextBoolean() ? 1 : 0;
            }
        };
    }
}
