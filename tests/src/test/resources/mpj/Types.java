import java.nio.IntBuffer;
import java.util.*;
import java.util.stream.*;
import mpi.*;

public class Types extends Habits {
    /** The elements that the items select from 0, 1, 2 and so on. */
    static int[] selected(Datatype type, int offset, int count) {
        int[] got = poisoned(100);
        Status status = world.Sendrecv(from(0, 100), offset, count, type, next, 0, got, 0, 100, MPI.INT, previous, 0);
        same(count, status.Get_count(type));
        return Arrays.copyOf(got, status.Get_elements(type));
    }

    static int[] bounds(Datatype type) {
        return ints(type.Size(), type.Extent(), type.Lb(), type.Ub());
    }

    public static void everyBaseTypeTravels() {
        Object[] arrays = {
            new byte[] {1, -2, 3},
            new char[] {'a', 'é', 'c'},
            new short[] {1, -2, 3},
            new boolean[] {false, true, true},
            ints(1, -2, 3),
            new long[] {1, -1L << 40, 3},
            new float[] {1, -2.5f, 3},
            new double[] {1, -2.5, 3}
        };
        Datatype[] types = {MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.BOOLEAN, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE};
        for (int i = 0; i < types.length; i++) {
            Object got =
                    java.lang.reflect.Array.newInstance(arrays[i].getClass().getComponentType(), 3);
            System.arraycopy(arrays[i], 0, got, 0, 1);
            Request receive = world.Irecv(got, 1, 2, types[i], previous, i);
            world.Send(arrays[i], 1, 2, types[i], next, i);
            same(2, receive.Wait().Get_count(types[i]));
            same(arrays[i], got);
            same(ints(1, 1, 0, 1), bounds(types[i]));
        }
    }

    public static void aBufferIsAnArrayOfExactlyTheBaseType() {
        fails("is a HeapIntBuffer", () -> world.Send(IntBuffer.allocate(2), 0, 1, MPI.INT, next, 0));
        fails("is a int[][], but INT needs int[]", () -> world.Send(new int[2][2], 0, 1, MPI.INT, next, 0));
        fails("is a long[]", () -> world.Recv(new long[2], 0, 1, MPI.INT, next, 0));
        fails("is a Integer", () -> world.Bcast(7, 0, 1, MPI.INT, 0));
        fails("is null", () -> world.Isend(null, 0, 1, MPI.INT, next, 0));
        fails("an array of objects", () -> world.Send(ints(1), 0, 1, MPI.OBJECT, next, 0));
    }

    public static void aBadOffsetOrCountIsAnErrorWithItsValues() {
        fails(
                "The offset 3 and the count 2 of INT reach from element 3 to 4, but the array has length 4",
                () -> world.Send(from(0, 4), 3, 2, MPI.INT, next, 0));
        fails("The offset -1", () -> world.Irecv(from(0, 4), -1, 2, MPI.INT, next, 0));
        fails("The count is -5", () -> world.Send(from(0, 4), 0, -5, MPI.INT, next, 0));
        fails("the count 8", () -> world.Allgather(from(0, 2), 0, 2, MPI.INT, from(0, 7), 0, 2, MPI.INT));
    }

    public static void refusesAMessageOfAnotherBaseType() {
        world.Send(ints(1, 2), 0, 2, MPI.INT, next, 0);
        fails(
                "has 2 INT, but the receive is of DOUBLE",
                () -> world.Recv(new double[2], 0, 2, MPI.DOUBLE, previous, 0));
        world.Send(ints(1, 2), 0, 2, MPI.INT, next, 0);
        fails("the receive is of OBJECT", () -> world.Recv(new Object[2], 0, 2, MPI.OBJECT, previous, 0));
    }

    public static void stridesAndDisplacementsCountElementsOrExtents() {
        Datatype pair = Datatype.Contiguous(2, MPI.INT);
        same(ints(1, 2, 7, 8), selected(Datatype.Vector(2, 1, 3, pair), 1, 1));
        same(ints(1, 2, 4, 5), selected(Datatype.Hvector(2, 1, 3, pair), 1, 1));
        same(ints(8, 9, 2, 3, 4, 5), selected(Datatype.Indexed(ints(1, 2), ints(4, 1), pair), 0, 1));
        same(ints(6, 7, 1, 2, 3, 4), selected(Datatype.Hindexed(ints(1, 2), ints(6, 1), pair), 0, 1));
        same(ints(9, 7, 5), selected(Datatype.Vector(3, 1, -2, MPI.INT), 9, 1));
        same(ints(6, 10, 0, 10), bounds(Datatype.Vector(3, 2, 4, MPI.DOUBLE)));
        same(ints(3, 5, 2, 7), bounds(Datatype.Hindexed(ints(1, 2), ints(2, 5), MPI.SHORT)));
        fails("-1", () -> Datatype.Vector(-1, 1, 1, MPI.INT));
    }

    public static void nestedAndRepeatedVectorsKeepTheirOrder() {
        Datatype inner = Datatype.Vector(2, 1, 2, MPI.INT);
        same(ints(0, 2, 3, 5), selected(inner, 0, 2));
        same(ints(0, 2, 9, 11, 12, 14, 21, 23), selected(Datatype.Vector(2, 1, 3, inner), 0, 2));
    }

    public static void aStructHasOneBaseTypeAndMarkers() {
        Datatype both = Datatype.Struct(ints(1, 2, 1), ints(-1, 1, 5), new Datatype[] {MPI.LB, MPI.INT, MPI.UB});
        both.Commit();
        both.free();
        same(ints(2, 6, -1, 5), bounds(both));
        same(ints(1, 2, 7, 8), selected(both, 0, 2));
        same(ints(4, 12, -1, 11), bounds(Datatype.Contiguous(2, both)));
        Datatype column =
                Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {Datatype.Vector(3, 1, 4, MPI.INT), MPI.UB});
        same(ints(0, 4, 8, 1, 5, 9), selected(column, 0, 2));
        same(ints(4, 3, -2, 1), bounds(Datatype.Struct(ints(1, 1), ints(0, -2), new Datatype[] {column, MPI.INT})));
        same(ints(3, 6, 1, 7), bounds(Datatype.Struct(ints(1, 2), ints(1, 5), new Datatype[] {MPI.LONG, MPI.LONG})));
        same(ints(0, 0, 0, 0), bounds(MPI.UB));
        fails("one base type", () -> Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {MPI.INT, MPI.DOUBLE}));
    }

    public static void receivesIntoADerivedTypeLeaveItsGaps() {
        Datatype strided = Datatype.Vector(2, 1, 2, MPI.INT);
        for (boolean blocking : new boolean[] {true, false}) {
            int[] got = poisoned(8);
            world.Isend(from(10 * rank, 3), 0, 3, MPI.INT, next, 0);
            Status status = blocking
                    ? world.Recv(got, 1, 2, strided, previous, 0)
                    : world.Irecv(got, 1, 2, strided, previous, 0).Wait();
            int first = 10 * previous;
            same(ints(-9, first, -9, first + 1, first + 2, -9, -9, -9), got);
            same(ints(MPI.UNDEFINED, 3), ints(status.Get_count(strided), status.Get_elements(strided)));
        }
    }

    public static void pairsAreTwoElementsOfTheBaseType() {
        same(ints(2, 2, 0, 2), bounds(MPI.DOUBLE2));
        same(from(1, 4), selected(MPI.INT2, 1, 2));
        int[] got = poisoned(5);
        world.Allreduce(ints(0, rank % 3, rank, 5, 9 - rank), 1, got, 1, 2, MPI.INT2, MPI.MAXLOC);
        same(ints(-9, 2, 2, 5, 6), got);
        double[] doubles = {Math.abs(rank - 1.5), rank};
        world.Allreduce(doubles, 0, doubles, 0, 1, MPI.DOUBLE2, MPI.MINLOC);
        same(new double[] {0.5, 1}, doubles);
        short[] shorts = {(short) -rank, (short) rank};
        world.Scan(shorts, 0, shorts, 0, 1, MPI.SHORT2, MPI.MAXLOC);
        same(new short[] {0, 0}, shorts);
        long[] longs = {(1L << 60) - rank, rank};
        world.Allreduce(longs, 0, longs, 0, 1, MPI.LONG2, MPI.MINLOC);
        same(new long[] {(1L << 60) - 3, 3}, longs);
        float[] floats = {rank * 0.5f, rank};
        world.Allreduce(floats, 0, floats, 0, 1, MPI.FLOAT2, MPI.MAXLOC);
        same(new float[] {1.5f, 3}, floats);
        fails("MAXLOC is not defined on INT", () -> world.Allreduce(got, 0, got, 0, 2, MPI.INT, MPI.MAXLOC));
    }

    public static void aReceivesCountMayExceedItsArray() {
        int[] got = poisoned(4);
        world.Isend(ints(rank, 7), 0, 2, MPI.INT, next, 0);
        world.Isend(ints(rank), 0, 1, MPI.INT, next, 0);
        world.Recv(got, 1, 1000, MPI.INT, previous, 0);
        world.Irecv(got, 0, Integer.MAX_VALUE, MPI.INT, previous, 0).Wait();
        same(ints(previous, previous, 7, -9), got);
    }

    public static void refusesTruncation() {
        for (int i = 0; i < 2; i++) {
            world.Send(from(0, 3), 0, 3, MPI.INT, next, 0);
        }
        world.Send(new String[] {"a", "b"}, 0, 2, MPI.OBJECT, next, 0);
        fails("ERR_TRUNCATE", () -> world.Recv(poisoned(9), 0, 2, MPI.INT, previous, 0));
        fails(
                "ERR_TRUNCATE",
                () -> world.Irecv(poisoned(2), 0, 9, MPI.INT, previous, 0).Wait());
        fails("has 2 objects", () -> world.Recv(new String[2], 0, 1, MPI.OBJECT, previous, 0));
    }

    public static void negativeTagsWork() {
        int[] got = poisoned(1);
        for (int tag : ints(-1, -7, Integer.MAX_VALUE, MPI.ANY_TAG)) {
            world.Isend(ints(tag), 0, 1, MPI.INT, next, tag);
        }
        for (int tag : ints(Integer.MAX_VALUE, -7, -1, MPI.ANY_TAG)) {
            same(tag, world.Recv(got, 0, 1, MPI.INT, previous, tag).tag);
            same(ints(tag), got);
        }
    }

    public static void packedBuffersHoldPrimitivesAndObjects() {
        same(16, world.Pack_size(1, MPI.INT));
        Datatype strided = Datatype.Vector(2, 1, 2, MPI.INT);
        int capacity = world.Pack_size(1, strided) + world.Pack_size(1, MPI.DOUBLE);
        for (boolean blocking : new boolean[] {true, false}) {
            mpjbuf.RawBuffer space = mpjbuf.BufferFactory.create(capacity + MPI.SEND_OVERHEAD);
            mpjbuf.Buffer out = new mpjbuf.Buffer(space, MPI.SEND_OVERHEAD, capacity + MPI.SEND_OVERHEAD);
            int position = world.Pack(from(rank, 4), 1, 1, strided, out, 0);
            position = world.Pack(new Object[] {"x".repeat(500), null}, 0, 2, MPI.OBJECT, out, position);
            position = world.Pack(new double[] {rank + 0.5}, 0, 1, MPI.DOUBLE, out, position);
            same(position, out.getSize());
            world.Isend(out, 0, 1, MPI.PACKED, next, 0);
            mpjbuf.BufferFactory.destroy(out.getStaticBuffer());

            mpjbuf.Buffer in = new mpjbuf.Buffer(capacity);
            Status status = blocking
                    ? world.Recv(in, 0, capacity, MPI.PACKED, previous, 0)
                    : world.Irecv(in, 0, capacity, MPI.PACKED, previous, 0).Wait();
            same(position, status.Get_count(MPI.PACKED));
            int[] numbers = poisoned(2);
            String[] words = {"", ""};
            double[] half = {0};
            int at = world.Unpack(in, 0, numbers, 0, 2, MPI.INT);
            int end = world.Unpack(in, world.Unpack(in, at, words, 0, 2, MPI.OBJECT), half, 0, 1, MPI.DOUBLE);
            same(
                    new Object[] {
                        ints(previous + 1, previous + 3),
                        new String[] {"x".repeat(500), null},
                        new double[] {previous + 0.5}
                    },
                    new Object[] {numbers, words, half});
            fails("the packed buffer has " + end, () -> world.Unpack(in, end, numbers, 0, 1, MPI.INT));
        }
    }

    public static void packedDataIsBroadcastFromArraysAndBuffers() {
        byte[] bytes = new byte[64];
        mpjbuf.Buffer buffer = new mpjbuf.Buffer(64);
        int length = rank == 1 ? world.Pack(ints(5, 6), 0, 2, MPI.INT, bytes, 0) : bytes.length;
        if (rank == 1) {
            world.Pack(ints(7), 0, 1, MPI.INT, buffer, 0);
        }
        world.Bcast(bytes, 0, length, MPI.PACKED, 1);
        world.Bcast(buffer, 0, 1, MPI.PACKED, 1);
        int[] got = poisoned(3);
        world.Unpack(bytes, 0, got, 0, 2, MPI.INT);
        world.Unpack(buffer, 0, got, 2, 1, MPI.INT);
        same(from(5, 3), got);
        fails("has 64", () -> world.Pack(from(0, 17), 0, 17, MPI.INT, bytes, 0));
    }
}
