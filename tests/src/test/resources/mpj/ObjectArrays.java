import java.io.Serializable;
import java.util.*;
import java.util.stream.*;
import mpi.*;

public class ObjectArrays extends Habits {
    static class Node implements Serializable {
        int value;
        Node next;
        Object payload;
    }

    static String[] words(int owner, int count) {
        return IntStream.range(0, count).mapToObj(i -> owner + "." + i).toArray(String[]::new);
    }

    public static void rowsReplaceRowsAndNullsRaggedRowsAndSharedReferencesSurvive() {
        double[] shared = {rank, 0.5};
        double[][] matrix = {{-1}, shared, null, new double[30_000], shared};
        matrix[3][29_999] = rank;
        double[] old = {7, 7};
        double[][] got = {old, old, old, old, old, old};
        Request receive = world.Irecv(got, 2, 4, MPI.OBJECT, previous, 0);
        world.Isend(matrix, 1, 4, MPI.OBJECT, next, 0);
        shared[0] = -1;
        matrix[3][29_999] = -1;
        same(4, receive.Wait().Get_count(MPI.OBJECT));
        same(new double[][] {{7, 7}, {previous, 0.5}, null}, Arrays.copyOfRange(got, 1, 4));
        same(true, got[2] == got[5] && got[1] == old && got[4][29_999] == previous);
    }

    public static void aLargeMatrixKeepsTheRowsThatNoMessageReplaces() {
        double[][] got = new double[6][100_000];
        double[][] old = got.clone();
        world.Isend(new double[][] {{rank}, {rank, 2}}, 0, 2, MPI.OBJECT, next, 0)
                .Free();
        same(2, world.Recv(got, 1, 5, MPI.OBJECT, previous, 0).Get_count(MPI.OBJECT));
        same(new double[][] {{previous}, {previous, 2}}, Arrays.copyOfRange(got, 1, 3));
        world.Isend(words(rank, 4), 0, 4, MPI.OBJECT, next, 0).Free();
        fails("have room for 3", () -> world.Recv(got, 3, 3, MPI.OBJECT, previous, 0));
        same(true, IntStream.of(0, 3, 4, 5).allMatch(i -> got[i] == old[i]));
    }

    public static void anySerialisableClassGoesAndProbeCountsObjects() {
        Node head = null;
        for (int i = 0; i < 300; i++) {
            Node node = new Node();
            node.value = rank + i;
            node.next = head;
            node.payload = i == 299 ? new java.awt.Point(rank, 1) : new Random(i);
            head = node;
        }
        world.Isend(new Object[] {head, "two", 3}, 0, 3, MPI.OBJECT, next, 0);
        world.Isend(words(rank, 20_000), 0, 20_000, MPI.OBJECT, next, 1);
        same(20_000, world.Probe(previous, 1).Get_count(MPI.OBJECT));
        Object[] got = new Object[world.Probe(previous, MPI.ANY_TAG).Get_count(MPI.OBJECT)];
        same(3, world.Recv(got, 0, got.length, MPI.OBJECT, previous, 0).numObj);
        same(new java.awt.Point(previous, 1), ((Node) got[0]).payload);
        same(
                300L,
                Stream.iterate((Node) got[0], Objects::nonNull, node -> node.next)
                        .count());
        String[] many = new String[20_000];
        world.Recv(many, 0, many.length, MPI.OBJECT, previous, 1);
        same(words(previous, 20_000), many);
    }

    public static void sharedRowsStaySharedAmongManyThatLookAlike() {
        double[][] rows = new double[600][];
        Arrays.setAll(rows, i -> i < 300 ? new double[] {i % 100, i, rank, 7, 7} : rows[i - 300]);
        double[][] got = new double[600][];
        world.Sendrecv(rows, 0, 600, MPI.OBJECT, next, 0, got, 0, 600, MPI.OBJECT, previous, 0);
        for (int i = 0; i < 300; i++) {
            same(new double[] {i % 100, i, previous, 7, 7}, got[i]);
            same(true, got[i] == got[i + 300]);
        }
    }

    public static void unfitObjectsAreErrors() {
        fails(
                "java.lang.Thread is not Serializable",
                () -> world.Send(new Object[] {new Thread()}, 0, 1, MPI.OBJECT, next, 0));
        world.Isend(new Object[] {5}, 0, 1, MPI.OBJECT, next, 0);
        fails(
                "java.lang.Integer, which does not fit in a java.lang.String[]",
                () -> world.Recv(new String[1], 0, 1, MPI.OBJECT, previous, 0));
    }

    public static void derivedTypesOfObjectsWork() {
        String[] got = new String[6];
        Datatype backwards = Datatype.Indexed(ints(1, 1), ints(2, 0), MPI.OBJECT);
        Status status = world.Sendrecv(
                words(rank, 9), 1, 1, Datatype.Vector(2, 2, 4, MPI.OBJECT), next, 0, got, 0, 2, backwards, previous, 0);
        String[] sent = words(previous, 9);
        same(new String[] {sent[2], null, sent[1], sent[6], null, sent[5]}, got);
        same(2, status.Get_count(backwards));
        world.Sendrecv_replace(sent, 0, 9, MPI.OBJECT, previous, 0, next, 0);
        same(words(rank, 9), sent);
    }

    public static void objectsGoInEveryCollectiveAndOwnBlocksAreNotCopied() {
        String[] own = words(rank, 4);
        String[] got = rank == 2 ? own.clone() : new String[4];
        world.Bcast(got, 1, rank == 2 ? 2 : 3, MPI.OBJECT, 2);
        same(new String[] {"2.1", "2.2"}, Arrays.copyOfRange(got, 1, 3));

        world.Gather(own, 1, 1, MPI.OBJECT, rank == 1 ? got : null, 0, 1, MPI.OBJECT, 1);
        if (rank == 1) {
            same(new String[] {"0.1", "1.1", "2.1", "3.1"}, got);
            same(true, got[1] == own[1]);
        }
        world.Scatter(rank == 3 ? own : null, 0, 1, MPI.OBJECT, got, 2, 1, MPI.OBJECT, 3);
        same(List.of("3." + rank, rank == 3), List.of(got[2], got[2] == own[rank]));
        world.Allgather(own, 3, 1, MPI.OBJECT, got, 0, 1, MPI.OBJECT);
        same(new String[] {"0.3", "1.3", "2.3", "3.3"}, got);
        same(true, got[rank] == own[3]);
        world.Alltoall(own, 0, 1, MPI.OBJECT, got, 0, 1, MPI.OBJECT);
        same(IntStream.range(0, 4).mapToObj(i -> i + "." + rank).toArray(), got);

        int[] counts = {0, 1, 2, 3};
        int[] places = {0, 5, 3, 0};
        String[] ragged = {"3.0", "3.1", "3.2", "2.0", "2.1", "1.0"};
        String[] all = new String[6];
        world.Gatherv(own, 0, rank, MPI.OBJECT, all, 0, counts, places, MPI.OBJECT, 0);
        same(rank == 0 ? ragged : new String[6], all);
        got = new String[rank];
        world.Scatterv(all, 0, counts, places, MPI.OBJECT, got, 0, rank, MPI.OBJECT, 0);
        same(words(rank, rank), got);
        all = new String[6];
        world.Allgatherv(own, 0, rank, MPI.OBJECT, all, 0, counts, places, MPI.OBJECT);
        same(ragged, all);
        all = new String[6];
        world.Alltoallv(
                own, 0, ints(rank, rank, rank, rank), new int[4], MPI.OBJECT, all, 0, counts, places, MPI.OBJECT);
        same(ragged, all);
    }

    public static void aUserFunctionReducesObjectsInArraysOfTheCallersClass() {
        Op append = new Op(
                new User_function() {
                    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                        same(MPI.OBJECT, type);
                        for (int i = 0; i < count; i++) {
                            ((StringBuilder[]) inOut)[inOutOffset + i].insert(0, ((StringBuilder[]) in)[inOffset + i]);
                        }
                    }
                },
                false);
        StringBuilder[] own = Stream.of("a", "b", "c", "d")
                .map(word -> new StringBuilder(word + rank))
                .toArray(StringBuilder[]::new);
        StringBuilder[] got = new StringBuilder[4];
        world.Allreduce(own, 1, got, 0, 1, MPI.OBJECT, append);
        world.Scan(own, 0, got, 1, 1, MPI.OBJECT, append);
        world.Reduce_scatter(own, 0, got, 2, ints(1, 1, 1, 1), MPI.OBJECT, append);
        world.Reduce(own, 3, got, 3, 1, MPI.OBJECT, append, 2);
        String share = "x0x1x2x3".replace('x', (char) ('a' + rank));
        same(
                "[b0b1b2b3, " + "a0a1a2a3".substring(0, 2 * rank + 2) + ", " + share
                        + (rank == 2 ? ", d0d1d2d3]" : ", null]"),
                Arrays.toString(got));
        same("[a#, b#, c#, d#]".replace("#", "" + rank), Arrays.toString(own));
        fails("SUM is not defined on OBJECT", () -> world.Allreduce(own, 0, got, 0, 1, MPI.OBJECT, MPI.SUM));
    }
}
