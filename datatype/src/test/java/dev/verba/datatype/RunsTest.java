package dev.verba.datatype;

import static dev.verba.datatype.TypeTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.DatatypeException.Problem;
import dev.verba.datatype.RandomTypes.Items;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RunsTest {
    private static final Type INT = Type.of(Primitive.INT);

    @Property(seed = "41", tries = 800)
    void theRunsAreTheLongestOnesOfTheTypeMap(@ForAll Random random) {
        Items items = RandomTypes.ofAnyPrimitives(random).items(_ -> true);
        int from = random.nextInt(items.bytes() + 1);
        int to = random.nextInt(from, items.bytes() + 1);
        List<Integer> seen = new ArrayList<>();
        for (Runs runs = new Runs(items.type().compile(), from, to - from); runs.next(); ) {
            assertEquals(from + seen.size(), runs.position());
            if (!seen.isEmpty()) {
                assertNotEquals(seen.getLast() + 1L, runs.offset());
            }
            LongStream.range(0, runs.length()).forEach(i -> seen.add((int) (runs.offset() + i)));
        }
        assertEquals(items.offsets().subList(from, to), seen);
    }

    @Test
    void aHugeRangeIsNotExpanded() {
        Runs whole = new Runs(INT.compile(), 5, 1L << 60);
        assertTrue(whole.next());
        assertEquals(List.of(5L, 1L << 60), List.of(whole.offset(), whole.length()));
        assertFalse(whole.next());

        Runs strided = new Runs(Type.resized(INT, 0, 16).compile(), (1L << 50) + 1, 1L << 50);
        assertTrue(strided.next());
        assertEquals(List.of((1L << 52) + 1, 3L), List.of(strided.offset(), strided.length()));
    }

    @Test
    void rangesThatCannotExistAreRefused() {
        assertRefused(
                Problem.ARGUMENT,
                "overflow",
                () -> new Runs(Type.resized(INT, 0, 16).compile(), 1L << 62, 1));
        assertRefused(
                Problem.TYPE, "no data", () -> new Runs(Type.contiguous(0, INT).compile(), 0, 1));
        assertRefused(Problem.COUNT, "position is -1", () -> new Runs(INT.compile(), -1, 1));
    }
}
