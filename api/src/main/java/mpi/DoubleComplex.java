package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A live view of one {@link MPI#DOUBLE_COMPLEX}. Indexes count complex numbers, whatever a buffer's position. */
public final class DoubleComplex {
    private final DoubleBuffer buffer;
    private final int offset;

    private DoubleComplex(DoubleBuffer buffer, int offset) {
        this.buffer = buffer;
        this.offset = offset;
    }

    /** {@return a view of the first number in a buffer} */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** {@return a view of the number with that index in a buffer} */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, Math.multiplyExact(index, 2));
    }

    /** {@return a view of the first number in an array} */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** {@return a view of the number with that index in an array} */
    public static DoubleComplex get(double[] array, int index) {
        return get(DoubleBuffer.wrap(array), index);
    }

    /** {@return a view of the first number in bytes, in their buffer's order} */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** {@return a view of the number with that index in bytes, in their buffer's order} */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(buffer.order()).asDoubleBuffer(), index);
    }

    /** {@return the real part} */
    public double getReal() {
        return buffer.get(offset);
    }

    /** {@return the imaginary part} */
    public double getImag() {
        return buffer.get(offset + 1);
    }

    /** Sets the real part. */
    public void putReal(double real) {
        buffer.put(offset, real);
    }

    /** Sets the imaginary part. */
    public void putImag(double imag) {
        buffer.put(offset + 1, imag);
    }

    /** {@return the parts from this number on: the buffer itself for the first, else an {@link MPI#slice} of it} */
    public DoubleBuffer getBuffer() {
        return offset == 0 ? buffer : MPI.slice(buffer, offset);
    }
}
