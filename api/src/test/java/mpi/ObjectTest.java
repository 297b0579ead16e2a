package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class ObjectTest {
    private static final AtomicBoolean STRANGER_WAS_READ = new AtomicBoolean();

    private enum Colour {
        RED,
        GREEN {}
    }

    private sealed interface Shape extends Serializable {}

    private record Point(double x, double y) implements Serializable {}

    private record Circle(Point centre, Colour colour) implements Shape {}

    private record Drawing(
            String name, Map<String, List<? extends Shape>> layers, EnumSet<Colour> colours, URI home, Object note)
            implements Serializable {}

    private record Link(Link next) implements Serializable {}

    private static final class Stranger implements Serializable {
        private static final long serialVersionUID = 1;

        private void readObject(ObjectInputStream in) {
            STRANGER_WAS_READ.set(in != null);
        }
    }

    private static Drawing drawing(int rank, Object note) {
        Map<String, List<? extends Shape>> layers = new HashMap<>();
        layers.put("top", List.of(new Circle(new Point(rank, 2), Colour.GREEN)));
        return new Drawing("ü" + rank, layers, EnumSet.of(Colour.RED), URI.create("urn:x"), note);
    }

    static <T> T echo(Comm self, Object value, Class<T> type, Class<?>... others) {
        Request send = self.iSendObject(value, 0, 0);
        try {
            return self.recvObject(type, 0, 0, others);
        } finally {
            send.waitFor();
        }
    }

    @MpiTest(ranks = 1)
    void ordinaryValuesJustWork(Intracomm world) {
        Map<String, Integer> sorted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        sorted.put("a", 1);
        List<Object> values = Arrays.asList(
                null,
                "text",
                'c',
                true,
                1.5f,
                new BigDecimal("1.50"),
                UUID.randomUUID(),
                ZonedDateTime.now(ZoneOffset.UTC),
                sorted,
                new TreeMap<String, String>(Comparator.reverseOrder()),
                new ConcurrentHashMap<>(Map.of(1, "one")),
                new EnumMap<>(Map.of(DayOfWeek.MONDAY, 2L)),
                new LinkedHashSet<>(List.of(3, 4)),
                Collections.nCopies(5000, "x"),
                Collections.unmodifiableList(new ArrayList<>(List.of(Map.of("k", List.of())))));
        for (Object value : values) {
            assertEquals(drawing(0, value), echo(world, drawing(0, value), Drawing.class));
        }
        assertEquals(7, echo(world, 7, int.class));
        assertEquals(new Circle(null, Colour.RED), echo(world, new Circle(null, Colour.RED), Shape.class));
        assertArrayEquals(new double[][] {{1}, {2, 3}}, echo(world, new double[][] {{1}, {2, 3}}, double[][].class));
        assertArrayEquals(new Point[] {new Point(1, 2)}, echo(world, new Point[] {new Point(1, 2)}, Point[].class));
        assertEquals(List.of(new Point(1, 2)), echo(world, List.of(new Point(1, 2)), List.class, Point.class));
        assertEquals(
                "why",
                echo(world, new IllegalStateException("why"), Exception.class).getMessage());
        assertNull(world.recvObject(String.class, MPI.PROC_NULL, 0));
    }

    @MpiTest(ranks = 1)
    void otherClassesAreRefusedBeforeTheirCodeRuns(Intracomm world) {
        for (Class<?> named : List.of(String.class, Point.class, Object.class, Serializable.class)) {
            expect(MPI.ERR_TYPE, () -> echo(world, new Stranger(), named), "Stranger", named.getName(), "recvObject");
        }
        expect(MPI.ERR_TYPE, () -> echo(world, drawing(0, List.of(new Stranger())), Drawing.class), "Stranger");
        expect(MPI.ERR_TYPE, () -> echo(world, new Object[] {new Stranger()}, Object[].class), "Stranger");
        assertFalse(STRANGER_WAS_READ.get());
        expect(MPI.ERR_TYPE, () -> echo(world, "text", Point.class), "java.lang.String", "Point is expected");
        world.send(Span.of(new int[] {1, 2}), 0, 0);
        expect(MPI.ERR_TYPE, () -> world.recvObject(String.class, 0, 0), "no serialised object");
        echo(world, new Stranger(), Object.class, Stranger.class);
        assertTrue(STRANGER_WAS_READ.getAndSet(false));
    }

    private static Link chain(int links) {
        Link head = null;
        for (int i = 0; i < links; i++) {
            head = new Link(head);
        }
        return head;
    }

    @MpiTest(ranks = 1, mca = "mpi_object_size_limit=1m")
    void theLimitsHold(Intracomm world) {
        assertEquals(chain(199), echo(world, chain(199), Link.class));
        expect(MPI.ERR_TYPE, () -> echo(world, chain(201), Link.class), "200 deep", "mpi_object_depth_limit");
        expect(MPI.ERR_TYPE, () -> world.sendObject(chain(100_000), MPI.PROC_NULL, 0), "nest too deeply");
        expect(MPI.ERR_TYPE, () -> world.sendObject(new byte[1 << 20], 0, 0), "mpi_object_size_limit");
        expect(MPI.ERR_TYPE, () -> world.recvObject(byte[].class, 0, 0), "could not send", "1048576 bytes");
        Request huge = world.iSend(Span.of(new byte[2 << 20]), 0, 0);
        expect(MPI.ERR_TYPE, () -> world.recvObject(byte[].class, 0, 0), "2097152 bytes", "mpi_object_size_limit");
        huge.waitFor();
    }

    @Test
    void collectivesCarryEachRanksObject() {
        Cluster.simulated(3).seeds(2).run(world -> {
            int rank = world.getRank();
            List<Drawing> all = Arrays.asList(drawing(0, "x".repeat(3000)), null, drawing(2, 5));
            assertEquals(all.get(2), world.bcastObject(rank == 2 ? all.get(2) : null, Drawing.class, 2));
            assertEquals(rank == 1 ? all : null, world.gatherObjects(all.get(rank), Drawing.class, 1));
            assertEquals(all.get(rank), world.scatterObjects(rank == 1 ? all : null, Drawing.class, 1));
            assertEquals(all, world.allGatherObjects(all.get(rank), Drawing.class));
            if (rank == 2) {
                world.sendObject("late", 0, 9);
            } else if (rank == 0) {
                Received<String> got = world.recvObjectStatus(String.class, MPI.ANY_SOURCE, MPI.ANY_TAG);
                assertEquals(List.of("late", 2, 9), List.of(got.value(), got.source(), got.tag()));
            }
        });
    }

    @MpiTest(ranks = 3)
    void theyWorkBetweenTwoGroups(Intracomm world) {
        boolean isAlone = world.getRank() == 2;
        Intercomm both = world.createIntercomm(world.split(isAlone ? 1 : 0, 0), 0, isAlone ? 0 : 2, 0);
        int root = isAlone ? 0 : world.getRank() == 0 ? MPI.ROOT : MPI.PROC_NULL;
        String own = "from " + world.getRank();
        assertEquals(isAlone ? "from 0" : own, both.bcastObject(own, String.class, root));
        assertEquals(root == MPI.ROOT ? List.of("from 2") : null, both.gatherObjects(own, String.class, root));
        assertEquals(isAlone ? "from 0" : null, both.scatterObjects(List.of(own), String.class, root));
        assertEquals(
                isAlone ? List.of("from 0", "from 1") : List.of("from 2"), both.allGatherObjects(own, String.class));
        assertEquals(
                isAlone ? List.of("from 0", "from 1") : List.of("from 2"),
                both.allToAllObjects(Collections.nCopies(both.getRemoteSize(), own), String.class));
    }

    @MpiTest(ranks = 3)
    void aValueThatCannotBeSerialisedFailsEveryRankThatWaitsForIt(Intracomm world) {
        int rank = world.getRank();
        Object value = rank == 1 ? List.of(new Object()) : "fine";
        String why = "java.lang.Object is not Serializable";
        expect(MPI.ERR_TYPE, () -> world.bcastObject(value, Object.class, 1), why);
        expect(MPI.ERR_TYPE, () -> world.allGatherObjects(value, Object.class), why);
        expect(MPI.ERR_TYPE, () -> world.scatterObjects(List.of("a", value, "c"), Object.class, 1), why);
        expect(
                rank == 0 ? MPI.ERR_COUNT : MPI.ERR_TYPE,
                () -> world.scatterObjects(List.of("a"), String.class, 0),
                "1 values");
        if (rank == 2) {
            assertNull(world.gatherObjects(value, Object.class, 0));
        } else {
            expect(MPI.ERR_TYPE, () -> world.gatherObjects(value, Object.class, 0), why);
        }
        assertEquals(List.of(0, 1, 2), world.allGatherObjects(rank, Integer.class));
    }
}
