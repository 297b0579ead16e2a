package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.util.List;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class StructTest {
    private static final class Sample extends Struct {
        final int flag = addByte();
        final int weight = addDouble();
        final int counts = addShort(2);

        @Override
        protected Sample.Data newData() {
            return new Sample.Data();
        }

        final class Data extends Struct.Data {}
    }

    private static final class Batch extends Struct {
        final Sample sample = new Sample();
        final int letter = addChar();
        final int samples = setOffset(8).addStruct(sample, 2);
        final int phases = addData(MPI.FLOAT_COMPLEX, 2);

        @Override
        protected Batch.Data newData() {
            return new Batch.Data();
        }

        final class Data extends Struct.Data {
            Sample.Data sample(int index) {
                return getData(sample, samples, index);
            }

            FloatComplex phase(int index) {
                return FloatComplex.get(getBuffer(MPI.FLOAT_COMPLEX, phases, index));
            }
        }
    }

    @Test
    void fieldsAreUnpaddedAndTheFirstUseFixesThem() {
        Sample sample = new Sample();
        assertEquals(List.of(0, 1, 9), List.of(sample.flag, sample.weight, sample.counts));
        assertThrows(IllegalArgumentException.class, () -> sample.setOffset(12));
        assertThrows(IllegalArgumentException.class, () -> sample.addInt(-1));
        assertThrows(IllegalArgumentException.class, () -> sample.addLong(1 << 28));
        Cluster.simulated(1).seeds(1).run(_ -> {
            assertEquals(16, sample.setOffset(100).getExtent());
            assertEquals(13, sample.getType().getSize());
            assertSame(sample.getType(), sample.getType());
            assertThrows(AssertionError.class, sample::addInt);
        });
    }

    @MpiTest(ranks = 2)
    void nestedRecordsTravel(Intracomm world) {
        int rank = world.getRank();
        int other = 1 - rank;
        Batch batch = new Batch();
        byte[] out = new byte[2 * batch.getExtent()];
        Batch.Data sent = batch.getData(out, 1);
        sent.putChar(batch.letter, (char) ('a' + rank));
        sent.sample(1).putDouble(batch.sample.weight, rank + 0.5);
        sent.sample(1).putShort(batch.sample.counts, 1, (short) (7 + rank));
        sent.phase(1).putImag(rank + 2f);

        ByteBuffer in = MPI.newByteBuffer(out.length);
        world.sendRecv(out, 2, batch.getType(), other, 0, in, 2, batch.getType(), other, 0);
        Batch.Data got = batch.getData(in, 1);
        assertEquals('a' + other, got.getChar(batch.letter));
        assertEquals(other + 0.5, got.sample(1).getDouble(batch.sample.weight));
        assertEquals(7 + other, in.getShort(56 + 8 + 16 + 9 + 2));
        assertEquals(other + 2f, got.phase(1).getImag());
        assertEquals(other + 2f, in.getFloat(56 + 40 + 12));
        assertSame(in, batch.getData(in).getBuffer());
        assertEquals(56, got.getBuffer().capacity());
    }

    @MpiTest(ranks = 3)
    void thePairViewsAgreeWithMaxloc(Intracomm world) {
        int rank = world.getRank();
        int value = rank == 1 ? 9 : -rank;
        byte[] bytes = new byte[32];

        Int2.Data int2 = MPI.int2.getData(bytes, 1);
        int2.putValue(value);
        int2.putIndex(rank);
        world.allReduce(bytes, 2, MPI.INT2, MPI.MAXLOC);
        assertEquals(List.of(9, 1), List.of(int2.getValue(), int2.getIndex()));

        ShortInt.Data shortInt = MPI.shortInt.getData(bytes, 1);
        shortInt.putValue((short) value);
        shortInt.putIndex(rank);
        world.allReduce(bytes, 2, MPI.SHORT_INT, MPI.MINLOC);
        assertEquals(List.of((short) -2, 2), List.of(shortInt.getValue(), shortInt.getIndex()));

        LongInt.Data longInt = MPI.longInt.getData(bytes, 1);
        longInt.putValue(value);
        longInt.putIndex(rank);
        world.allReduce(bytes, 2, MPI.LONG_INT, MPI.MAXLOC);
        assertEquals(List.of(9L, 1), List.of(longInt.getValue(), longInt.getIndex()));

        FloatInt.Data floatInt = MPI.floatInt.getData(bytes, 1);
        floatInt.putValue(value);
        floatInt.putIndex(rank);
        world.allReduce(bytes, 2, MPI.FLOAT_INT, MPI.MINLOC);
        assertEquals(List.of(-2f, 2), List.of(floatInt.getValue(), floatInt.getIndex()));

        DoubleInt.Data doubleInt = MPI.doubleInt.getData(bytes, 1);
        doubleInt.putValue(value);
        doubleInt.putIndex(rank);
        world.allReduce(bytes, 2, MPI.doubleInt.getType(), MPI.MAXLOC);
        assertEquals(List.of(9.0, 1), List.of(doubleInt.getValue(), doubleInt.getIndex()));
    }

    @Test
    void complexIndexesCountPairs() {
        double[] parts = {1, 2, 3, 4};
        DoubleComplex second = DoubleComplex.get(parts, 1);
        second.putReal(second.getImag() + DoubleComplex.get(parts).getReal());
        assertArrayEquals(new double[] {1, 2, 5, 4}, parts);
        assertEquals(5, second.getBuffer().get(0));
        ByteBuffer bytes = MPI.newByteBuffer(32).putDouble(24, 7).position(8);
        assertEquals(7, DoubleComplex.get(bytes, 1).getImag());
    }
}
