package dev.verba.tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import kotlin.Pair;
import kotlin.Triple;
import kotlin.Unit;
import kotlin.collections.CollectionsKt;
import kotlin.collections.MapsKt;
import kotlin.collections.SetsKt;
import kotlin.text.Regex;
import mpi.Intracomm;
import mpi.MPIException;
import mpi.junit.MpiTest;
import mpi.pool.MpiExecutor;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.ArraySeq;
import scala.collection.immutable.Range;
import scala.collection.immutable.TreeSet$;
import scala.collection.mutable.Buffer;
import scala.jdk.javaapi.CollectionConverters;
import scala.math.BigInt;
import scala.math.Ordering;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;
import scala.util.Right;

/** Kotlin and Scala choose a collection's class by its size, and the filter must admit each. */
class OtherLanguagesObjectsTest {
    private static final int[] SIZES = {0, 1, 2, 3, 4, 5, 40, 1100};

    private record Holder(List<?> items) implements Serializable {}

    private static Object echo(Intracomm self, Object value, Class<?> type) {
        var request = self.iRecvObject(type, 0, 0);
        self.sendObject(value, 0, 0);
        return request.value();
    }

    private static void expectAll(Intracomm self, Object... values) {
        for (Object value : values) {
            assertEquals(value, echo(self, value, Object.class));
            assertEquals(new Holder(List.of(value)), echo(self, new Holder(List.of(value)), Holder.class));
        }
    }

    @MpiTest(ranks = 1)
    void kotlinsCollectionsPassAtEverySize(Intracomm world) {
        for (int size : SIZES) {
            Iterable<Integer> numbers = IntStream.range(0, size).boxed().toList();
            List<Integer> list = CollectionsKt.createListBuilder();
            CollectionsKt.addAll(list, numbers);
            var set = SetsKt.<Integer>createSetBuilder();
            set.addAll(list);
            Map<Integer, String> map = MapsKt.createMapBuilder();
            list.forEach(number -> map.put(number, "n" + number));
            expectAll(
                    world,
                    CollectionsKt.toList(numbers),
                    CollectionsKt.toSet(numbers),
                    MapsKt.toMap(map),
                    CollectionsKt.build(list),
                    SetsKt.build(set),
                    MapsKt.build(map));
            assertEquals(list, echo(world, CollectionsKt.toList(numbers), List.class));
        }
        expectAll(world, new Pair<>("a", CollectionsKt.emptyList()), new Triple<>(1, 2L, 3.0));
    }

    @MpiTest(ranks = 1)
    void aKotlinTaskNeedsNoResult(Intracomm world) {
        MpiExecutor.run(
                world, pool -> assertNull(pool.submit(() -> Unit.INSTANCE).join()));
    }

    @MpiTest(ranks = 1)
    @SuppressWarnings("unchecked") // Scala's Int is Object to Java.
    void scalasCollectionsPassAtEverySize(Intracomm world) {
        for (int size : SIZES) {
            Buffer<Object> numbers = CollectionConverters.asScala(
                    new ArrayList<Object>(IntStream.range(0, size).boxed().toList()));
            var pairs = numbers.toList().<Tuple2<Object, String>>map(number -> new Tuple2<>(number, "n" + number));
            expectAll(
                    world,
                    numbers,
                    numbers.toList(),
                    numbers.toVector(),
                    numbers.toSet(),
                    numbers.toList().toBuffer(),
                    scala.collection.immutable.Map.from(pairs),
                    scala.collection.mutable.HashMap.from(pairs),
                    scala.collection.immutable.Queue.from(numbers),
                    scala.collection.immutable.LazyList.from(numbers).force(),
                    TreeSet$.MODULE$.from(numbers, (Ordering<Object>) (Object) Ordering.Int$.MODULE$),
                    ArraySeq.from(numbers, ClassTag.Any()),
                    ArraySeq.unsafeWrapArray(IntStream.range(0, size).toArray()),
                    new Range.Exclusive(0, size, 1));
            assertEquals(numbers.toList(), echo(world, numbers.toList(), scala.collection.immutable.List.class));
        }
        expectAll(world, Option.empty(), Option.apply("a"), new Right<>(BigInt.apply(7)), BoxedUnit.UNIT);
    }

    @MpiTest(ranks = 1)
    void theRestOfThoseLibrariesIsRefusedWithAdviceThatNeedsNoClassLiteral(Intracomm world) {
        String text = assertThrows(MPIException.class, () -> echo(world, new Regex("a"), Object.class))
                .getMessage();
        assertTrue(text.contains("--mca mpi_object_classes 'kotlin.text.*'"), text);
        assertFalse(text.contains(".class"), text);
        assertEquals("a", echo(world, new Regex("a"), Regex.class).toString());
    }
}
