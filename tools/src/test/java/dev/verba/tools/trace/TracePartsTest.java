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
            Ledger ledger = new Ledger();
            Map<Envelope, Long> counts = new HashMap<>();
            long[] expected = new long[60];
            long[] numbers = new long[expected.length];
            Arrays.fill(numbers, -1);
            List<Runnable> open = new ArrayList<>();
            for (int i = 0; i < expected.length; i++) {
                int index = i;
                Envelope message = new Envelope(0, false, random.nextInt(2), random.nextInt(2));
                boolean cancelled = random.nextInt(6) == 0;
                expected[i] = cancelled ? -1 : counts.merge(message, 1L, Long::sum) - 1;
                Ledger.Entry entry = ledger.post(message.with(
                        random.nextBoolean() ? MPI.ANY_SOURCE : message.peer(),
                        random.nextBoolean() ? MPI.ANY_TAG : message.tag()));
                open.add(() -> ledger.end(entry, cancelled ? null : message, number -> numbers[index] = number));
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
        Ledger ledger = new Ledger();
        int[] numbered = {0};
        for (int tag = 0; tag < Ledger.MAX_ENVELOPES + 5; tag++) {
            Envelope envelope = new Envelope(0, false, 0, tag);
            ledger.end(ledger.post(envelope), envelope, _ -> numbered[0]++);
        }
        assertEquals(Ledger.MAX_ENVELOPES, numbered[0]);
        assertTrue(ledger.isIncomplete());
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
        Clocks apart = new Clocks();
        apart.observe(100, 5_000_190, 900);
        apart.observe(1000, 5_001_010, 1020);
        assertEquals(5_000_000, apart.offsetNanos());
        Clocks shared = new Clocks();
        shared.observe(100, 190, 900);
        assertEquals(0, shared.offsetNanos());
    }
}
