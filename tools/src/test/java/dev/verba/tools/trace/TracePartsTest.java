package dev.verba.tools.trace;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracePartsTest {
    /** The model: receives get their messages in the order of posting, whatever the order in which they end. */
    @Test
    void receivesAreNumberedInTheOrderOfPosting() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            MessageNumbers numbering = new MessageNumbers();
            Map<TracedEnvelope, Long> counts = new HashMap<>();
            long[] expected = new long[60];
            long[] numbers = new long[expected.length];
            Arrays.fill(numbers, -1);
            List<Runnable> open = new ArrayList<>();
            for (int i = 0; i < expected.length; i++) {
                int index = i;
                TracedEnvelope message = new TracedEnvelope(0, false, random.nextInt(2), random.nextInt(2));
                boolean cancelled = random.nextInt(6) == 0;
                expected[i] = cancelled ? -1 : counts.merge(message, 1L, Long::sum) - 1;
                MessageNumbers.Entry entry = numbering.post(message.with(
                        random.nextBoolean() ? MPI.ANY_SOURCE : message.peer(),
                        random.nextBoolean() ? MPI.ANY_TAG : message.tag()));
                open.add(() -> numbering.end(entry, cancelled ? null : message, number -> numbers[index] = number));
                Collections.shuffle(open, random);
                while (!open.isEmpty() && (i == expected.length - 1 || random.nextInt(3) == 0)) {
                    open.removeLast().run();
                }
            }
            assertArrayEquals(expected, numbers, "seed " + seed);
        }
    }

    @Test
    void endlessTagsLoseArrowsAndNotMemory() {
        MessageNumbers numbering = new MessageNumbers();
        int[] numbered = {0};
        for (int tag = 0; tag < MessageNumbers.MAX_ENVELOPES + 5; tag++) {
            TracedEnvelope envelope = new TracedEnvelope(0, false, 0, tag);
            numbering.end(numbering.post(envelope), envelope, _ -> numbered[0]++);
        }
        assertEquals(MessageNumbers.MAX_ENVELOPES, numbered[0]);
        assertTrue(numbering.isIncomplete());
    }

    @Test
    void aFileThatWasCutAnywhereInAWriteIsMended(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("trace.json");
        TraceFile file = new TraceFile(path);
        assertTrue(file.create());
        assertFalse(file.create());
        String kept = TraceFile.HEAD + ",\n{\"a\":1}";
        String torn = ",\n{\"b\":{\"c\":2}}";
        for (int length = TraceFile.TAIL.length(); length <= torn.length(); length++) {
            Files.writeString(path, kept + torn.substring(0, length));
            assertTrue(file.append(",\n{}", Long.MAX_VALUE));
            assertEquals(kept + ",\n{}" + TraceFile.TAIL, Files.readString(path));
        }
    }

    @Test
    void theQuickestExchangesFixTheOffset() {
        ClockSync apart = new ClockSync();
        apart.observe(100, 5_000_190, 900);
        apart.observe(1000, 5_001_010, 1020);
        assertEquals(5_000_000, apart.offsetNanos());
        ClockSync shared = new ClockSync();
        shared.observe(100, 190, 900);
        assertEquals(0, shared.offsetNanos());
    }
}
