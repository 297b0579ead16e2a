package dev.verba.engine.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Making a {@link Modelled} compares every intermediate group with its list. */
class GroupTest {
    @Property(seed = "31", tries = 1500)
    void operationsAndLookupsAreThoseOfLists(@ForAll Random random) {
        int world = random.nextInt(1 << random.nextInt(3, 11));
        Modelled made = Modelled.random(random, world, 4);
        int[] peers = IntStream.range(0, world + 70).toArray();
        int[] ranks = new int[peers.length];
        Arrays.fill(ranks, ProcessGroup.ABSENT);
        IntStream.range(0, made.list().size()).forEach(rank -> ranks[made.list().get(rank)] = rank);
        assertArrayEquals(ranks, Arrays.stream(peers).map(made.group()::rankOf).toArray());
        assertArrayEquals(ranks, made.group().ranksOf(peers));
    }

    @Property(seed = "32", tries = 500)
    void comparisonIsThatOfLists(@ForAll Random random) {
        int world = random.nextInt(300);
        Modelled one = Modelled.random(random, world, 2);
        Modelled other = Modelled.random(random, world, 2);
        assertEquals(
                Set.copyOf(one.list()).containsAll(other.list()), one.group().containsAll(other.group()));
        assertEquals(likeness(one.list(), other.list()), one.group().compare(other.group()));
        ProcessGroup reordered = other.group().union(one.group()).intersection(one.group());
        List<Integer> order =
                IntStream.range(0, reordered.size()).mapToObj(reordered::peer).toList();
        assertEquals(likeness(one.list(), order), one.group().compare(reordered));
    }

    private static ProcessGroup.Likeness likeness(List<Integer> one, List<Integer> other) {
        if (one.equals(other)) {
            return ProcessGroup.Likeness.SAME_ORDER;
        }
        return Set.copyOf(one).equals(Set.copyOf(other))
                ? ProcessGroup.Likeness.SAME_MEMBERS
                : ProcessGroup.Likeness.DIFFERENT;
    }

    @Property(seed = "33", tries = 500)
    void rangesFindARankThatIsNamedTwice(@ForAll Random random) {
        RankRanges ranges = new RankRanges();
        List<Integer> named = new ArrayList<>();
        for (int left = random.nextInt(6); left > 0; left--) {
            int first = random.nextInt(100, 200);
            int stride = random.nextInt(1, 10) * (random.nextBoolean() ? 1 : -1);
            int count = random.nextInt(1, 11);
            ranges.add(first, stride, count);
            IntStream.range(0, count).forEach(i -> named.add(first + i * stride));
        }
        OptionalInt repeated = ranges.repeated(300);
        assertEquals(Set.copyOf(named).size() < named.size(), repeated.isPresent());
        if (repeated.isPresent()) {
            assertEquals(2, Math.min(2, Collections.frequency(named, repeated.getAsInt())));
        } else {
            new Modelled(ranges.toGroup(), named);
        }
    }

    @Example
    void theSmallestFormIsPicked() {
        assertInstanceOf(StridedGroup.class, ProcessGroup.of(9, 6, 3, 0));
        assertInstanceOf(RunsGroup.class, ProcessGroup.range(500, 500).union(ProcessGroup.range(0, 400)));
        assertInstanceOf(
                BitmapGroup.class,
                ProcessGroup.of(
                        new Random(1).ints(500, 0, 1000).distinct().sorted().toArray()));
        assertInstanceOf(
                ListGroup.class,
                ProcessGroup.of(new Random(1).ints(500, 0, 1000).distinct().toArray()));
        assertInstanceOf(ListGroup.class, ProcessGroup.of(1, 1000, 1_000_000));
    }
}
