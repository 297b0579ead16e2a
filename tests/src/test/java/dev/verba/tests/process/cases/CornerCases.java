package dev.verba.tests.process.cases;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Info;
import mpi.MPI;
import mpi.Status;

/** Odd types, short messages and empty values, on which MPI libraries have gone wrong. */
final class CornerCases extends Cases {
    @Case
    void itemsThatOverlapAreEachSentWhole() {
        Datatype window = Datatype.createResized(Datatype.createContiguous(3, MPI.INT), 0, Integer.BYTES);
        IntBuffer out = MPI.newIntBuffer(4).put(0, new int[] {rank, 11, 12, 13});
        int[] in = new int[6];
        pass(out, 1, committed(Datatype.createContiguous(2, window)), in, 6, MPI.INT);
        expectArray(new int[] {left, 11, 12, 11, 12, 13}, in, "two windows");
    }

    @Case
    void resizingDoesNotMoveTheData() {
        Datatype late = Datatype.createHIndexed(new int[] {2}, new int[] {1}, MPI.BYTE);
        Datatype padded = committed(Datatype.createResized(late, 0, 3));
        ByteBuffer out = MPI.newByteBuffer(3).put(0, new byte[] {4, 5, 6});
        byte[] in = {-1, -1, -1};
        pass(out, 1, padded, in, 1, padded);
        expectArray(new byte[] {-1, 5, 6}, in, "as the same type");
        pass(out, 1, padded, in, 2, MPI.BYTE);
        expectArray(new byte[] {5, 6, 6}, in, "as bytes");
    }

    @Case
    void anEmptyTypeHasNoSizeAndNoBounds() {
        for (Datatype type : List.of(
                Datatype.createContiguous(0, MPI.LONG),
                Datatype.createIndexed(new int[] {0}, new int[] {0}, MPI.DOUBLE_COMPLEX))) {
            type.commit();
            int[] facts = {type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()};
            expectArray(new int[5], facts, "the size and bounds");
        }
    }

    @Case
    void packingWalksBackFromADirectSlice() {
        Datatype backwards = committed(Datatype.createVector(50, 1, -1, MPI.INT));
        expectArray(new int[] {-49, 50}, new int[] {backwards.getLb(), backwards.getExtent()}, "the bounds");
        IntBuffer rising = MPI.newIntBuffer(50).put(0, IntStream.range(0, 50).toArray());
        byte[] packed = new byte[world.packSize(1, backwards)];
        world.pack(MPI.slice(rising, 49), 1, backwards, packed, 0);
        int[] falling = new int[50];
        world.unpack(packed, 0, falling, 50, MPI.INT);
        expectArray(IntStream.range(0, 50).map(i -> 49 - i).toArray(), falling, "the unpacked ints");
    }

    @Case
    void aShortMessageIsCountedAndLeavesTheRestOfAnArray() {
        Datatype triple = committed(Datatype.createContiguous(3, MPI.INT));
        int[] in = {-1, -1, -1, -1, -1, -1};
        Status status = pass(new int[] {rank, 1, 2, 3}, 4, MPI.INT, in, 2, triple);
        expectEqual(MPI.UNDEFINED, status.getCount(triple), "the count of triples");
        expectEqual(4, status.getElements(triple), "the elements");
        expectEqual(4, status.getCount(MPI.INT), "the count of ints");
        expectArray(new int[] {left, 1, 2, 3, -1, -1}, in, "the array");
    }

    @Case
    void anInfoKeepsAnEmptyValue() {
        try (Info info = new Info()) {
            info.set("blank", "");
            expect(info.size() == 1 && "".equals(info.get("blank")), "the value is there, and empty");
        }
    }

    private Status pass(Object out, int outCount, Datatype outType, Object in, int inCount, Datatype inType) {
        return world.sendRecv(out, outCount, outType, right, 0, in, inCount, inType, left, 0);
    }
}
