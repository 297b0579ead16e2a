package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mpi.Errors.expect;
import static mpi.ObjectTest.echo;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.junit.MpiTest;

/** An object arrives the same whether it takes the compact form or Java's, and the filter judges both alike. */
class ObjectFormTest {
    private static final AtomicBoolean TRAP_WAS_SPRUNG = new AtomicBoolean();

    /** It has no compact form, and so takes all that is sent with it to Java's. */
    private static final Object NOT_PLAIN = Locale.ROOT;

    private record Point(int x, int y) implements Serializable {}

    private record Scaled(int value) implements Serializable {
        @Override
        public int value() {
            return 10 * value;
        }
    }

    private record Unique(int value) implements Serializable {
        private Object readResolve() {
            return new Unique(-value);
        }
    }

    private interface Step extends IntUnaryOperator, Serializable {}

    private static final class OwnException extends Exception {
        private static final long serialVersionUID = 1;
        final Point place;

        OwnException(Point place, Throwable cause) {
            super("own", cause);
            this.place = place;
        }
    }

    private static final class Trap extends RuntimeException {
        private static final long serialVersionUID = 1;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            TRAP_WAS_SPRUNG.set(true);
        }
    }

    /** Reuses one array while it writes itself. */
    private static final class Pages implements Serializable {
        private static final long serialVersionUID = 1;
        transient List<Byte> firstBytes = new ArrayList<>();

        private void writeObject(ObjectOutputStream out) throws IOException {
            byte[] page = new byte[4096];
            for (byte i = 1; i <= 2; i++) {
                page[0] = i;
                out.writeUnshared(page);
            }
            byte[] wiped = new byte[4096];
            wiped[0] = 3;
            out.writeObject(wiped);
            wiped[0] = 0;
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            firstBytes = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                firstBytes.add(((byte[]) in.readObject())[0]);
            }
        }
    }

    private static List<Object> inBothForms(Comm self, Object value, Class<?>... others) {
        return Stream.of("plain", NOT_PLAIN)
                .map(mate -> echo(self, new Object[] {value, mate}, Object[].class, others)[0])
                .toList();
    }

    @MpiTest(ranks = 1)
    void plainValuesKeepTheirClassAndContents(Intracomm world) {
        Random random = new Random(1);
        byte[] bytes = new byte[70_001];
        random.nextBytes(bytes);
        List<Object> values = List.of(
                "",
                "äÿ",
                "€ and half a pair \ud83d",
                (byte) -1,
                (short) -2,
                '€',
                Long.MIN_VALUE,
                -0.0,
                Float.NaN,
                false,
                new ArrayList<>(Arrays.asList(1, null)),
                Stream.of(1, null).toList(),
                List.of(),
                List.of(1),
                List.of(1, 2, 3),
                Set.of(),
                Set.of(1),
                Set.of(1, 2, 3),
                new HashSet<>(Set.of("a")),
                new LinkedHashSet<>(List.of(9, 1, 5)),
                Map.of(),
                Map.of(1, 2),
                Map.of(1, 2, 3, 4),
                new HashMap<>(Map.of("k", List.of(new Point(1, 2)))),
                new LinkedHashMap<>(Map.of(1, 2, 3, 4)),
                new TreeMap<>(Map.of("b", 1, "a", 2)),
                new UUID(-1, 2),
                Instant.ofEpochSecond(-5, 7),
                Duration.ofSeconds(-5, 7),
                LocalDate.of(1969, 7, 20),
                BigInteger.TWO.pow(3000).negate(),
                new BigDecimal("-1.500"),
                new Scaled(4),
                new String[][] {{"a", null}, {}},
                new Object[] {
                    bytes,
                    new boolean[] {true, false, true},
                    new short[] {1},
                    new long[0],
                    "é".repeat(300).toCharArray(),
                    random.doubles(9001).toArray(),
                    new float[] {1, 2, 3},
                    random.ints(333).toArray()
                });
        for (Object value : values) {
            for (Object copy : inBothForms(world, value, Point.class, Scaled.class)) {
                assertTrue(Objects.deepEquals(value, copy), value + " came as " + copy);
                assertEquals(value.getClass(), copy.getClass());
            }
        }
        assertEquals(new Unique(-1), echo(world, new Unique(1), Unique.class));
    }

    @MpiTest(ranks = 1)
    void sharedPartsCyclesAndOrdersSurvive(Intracomm world) {
        double[] row = new Random(2).doubles(100).toArray();
        List<Object> many = new ArrayList<>(
                IntStream.range(0, 40).mapToObj(i -> new int[] {i}).toList());
        many.addAll(List.of(row, many.get(3), many.get(30), row, row.clone()));
        for (Object got : inBothForms(world, many)) {
            List<?> copy = (List<?>) got;
            assertArrayEquals(many.toArray(), copy.toArray());
            assertSame(copy.get(3), copy.get(41));
            assertSame(copy.get(30), copy.get(42));
            assertSame(copy.get(40), copy.get(43));
            assertNotSame(copy.get(40), copy.get(44));
        }
        many.add(many);
        List<?> ring = echo(world, many, List.class);
        assertSame(ring, ring.getLast());

        Map<Integer, Integer> recent = new LinkedHashMap<>(4, 1, true);
        recent.put(1, 1);
        recent.put(2, 2);
        Map<?, ?> copy = echo(world, recent, Map.class);
        assertEquals(1, copy.get(1));
        assertEquals(List.of(2, 1), List.copyOf(copy.keySet()));
    }

    @MpiTest(ranks = 1)
    void aClassMayReuseAnArrayThatItHasWritten(Intracomm world) {
        ObjectRequest<Pages> pages = world.iRecvObject(Pages.class, 0, 0);
        world.sendObject(new Pages(), 0, 0);
        assertEquals(List.of((byte) 1, (byte) 2, (byte) 3), pages.value().firstBytes);
    }

    @MpiTest(ranks = 1)
    void theProgramsExceptionsPassUnlessTheyRunCodeUnexpectedly(Intracomm world) {
        OwnException sent = new OwnException(new Point(1, 2), new java.io.FileNotFoundException("inner"));
        for (Class<?> named : List.of(Exception.class, Throwable.class, Object.class)) {
            OwnException got = assertInstanceOf(OwnException.class, echo(world, sent, named));
            assertEquals(sent.place, got.place);
            assertEquals("inner", got.getCause().getMessage());
            assertArrayEquals(
                    Stream.of(sent.getStackTrace()).map(Object::toString).toArray(),
                    Stream.of(got.getStackTrace()).map(Object::toString).toArray());
        }
        expect(MPI.ERR_TYPE, () -> echo(world, List.of(new Trap()), List.class), "Trap");
        assertFalse(TRAP_WAS_SPRUNG.get());
        echo(world, new Trap(), RuntimeException.class);
        assertTrue(TRAP_WAS_SPRUNG.getAndSet(false));
    }

    @MpiTest(ranks = 1)
    void lambdasPassWhereOneIsExpected(Intracomm world) {
        Point factor = new Point(2, 0);
        List<Scaled> terms = List.of(new Scaled(3));
        Step step = x -> factor.x() * x + terms.getFirst().value();
        for (Class<?> expected : List.of(Step.class, IntUnaryOperator.class)) {
            inBothForms(world, step, expected).forEach(copy -> assertEquals(40, ((Step) copy).applyAsInt(5)));
        }
        expect(MPI.ERR_TYPE, () -> echo(world, step, Object.class), "a lambda of mpi.ObjectFormTest");
        expect(MPI.ERR_TYPE, () -> echo(world, List.of(step, NOT_PLAIN), List.class), "a lambda of");

        Map<String, Integer> sorted = new TreeMap<>(Comparator.comparing((ByLength) String::length));
        sorted.putAll(Map.of("aaa", 1, "b", 2));
        Map<?, ?> copy = echo(world, sorted, Map.class, Comparator.class);
        assertEquals(List.of("b", "aaa"), List.copyOf(copy.keySet()));

        Object hidden = new Hooked();
        Step smuggler = x -> x + hidden.hashCode();
        expect(MPI.ERR_TYPE, () -> echo(world, smuggler, Step.class), "Hooked");
        IntUnaryOperator plain = x -> x;
        expect(MPI.ERR_TYPE, () -> world.sendObject(plain, MPI.PROC_NULL, 0), "extends Serializable");
    }

    private interface ByLength extends java.util.function.Function<String, Integer>, Serializable {}

    private static final class Hooked implements Serializable {
        private static final long serialVersionUID = 1;

        private Object readResolve() {
            throw new AssertionError("It was read.");
        }
    }

    @MpiTest(ranks = 1, mca = "mpi_object_classes=!mpi.ObjectFormTest$Scaled, mpi.*")
    void aParameterAdmitsAndForbidsByPattern(Intracomm world) {
        assertEquals(List.of(new Point(1, 2), new Point(1, 2)), inBothForms(world, new Point(1, 2)));
        expect(MPI.ERR_TYPE, () -> echo(world, new Scaled(1), Scaled.class), "mpi_object_classes forbids");
    }

    @MpiTest(ranks = 1)
    void aRefusalGivesAdviceThatWorks(Intracomm world) {
        expect(MPI.ERR_TYPE, () -> echo(world, List.of(new Point(1, 2)), List.class), "mpi_object_classes 'mpi.*'");
        Object address = java.net.URI.create("urn:x");
        expect(MPI.ERR_TYPE, () -> echo(world, address, Object.class), "add java.net.URI.class");
        assertEquals(List.of(address, address), inBothForms(world, address, AnyClass.class));
    }

    @MpiTest(ranks = 2)
    void aCodecServesTheCommunicatorAndItsChildren(Intracomm world) {
        try (Intracomm coded = world.dup()) {
            coded.setObjectCodec(new ObjectCodec() {
                @Override
                public byte[] encode(Object value) throws IOException {
                    if (!(value instanceof StringBuilder)) {
                        throw new IOException("only builders");
                    }
                    return value.toString().getBytes(UTF_8);
                }

                @Override
                @SuppressWarnings("UnnecessaryStringBuilder")
                public Object decode(byte[] bytes, Class<?> type) {
                    return new StringBuilder(new String(bytes, UTF_8) + "!");
                }
            });
            StringBuilder own = new StringBuilder("r" + world.getRank());
            try (Intracomm child = coded.split(0, 0);
                    Intracomm twin = coded.dup()) {
                assertEquals(
                        "[r0!, r1!]",
                        child.allGatherObjects(own, StringBuilder.class).toString());
                assertEquals(
                        "[r0!, r1!]",
                        twin.allGatherObjects(own, StringBuilder.class).toString());
            }
            assertNull(coded.bcastObject(null, String.class, 0));
            assertArrayEquals(new int[][] {{0}, {1}}, coded.allGatherArrays(new int[] {world.getRank()}));
            expect(MPI.ERR_TYPE, () -> coded.bcastObject("text", String.class, 0), "only builders");
            if (world.getRank() == 0) {
                coded.sendObject(own, 1, 0);
            } else {
                coded.setObjectCodec(null);
                expect(MPI.ERR_TYPE, () -> coded.recvObject(Object.class, 0, 0), "setObjectCodec");
            }
        }
    }
}
