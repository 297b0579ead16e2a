package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A live view of one {@link MPI#FLOAT_COMPLEX}. Indexes count complex numbers, whatever a buffer's position. */
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int offset;

    private FloatComplex(FloatBuffer buffer, int offset) {
        this.buffer = buffer;
        this.offset = offset;
    }

    /** {@return a view of the first number in a buffer} */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** {@return a view of the number with that index in a buffer} */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, Math.multiplyExact(index, 2));
    }

    /** {@return a view of the first number in an array} */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** {@return a view of the number with that index in an array} */
    public static FloatComplex get(float[] array, int index) {
        return get(FloatBuffer.wrap(array), index);
    }

    /** {@return a view of the first number in bytes, in their buffer's order} */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** {@return a view of the number with that index in bytes, in their buffer's order} */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return get(buffer.duplicate().clear().order(buffer.order()).asFloatBuffer(), index);
    }

    /** {@return the real part} */
    public float getReal() {
        return buffer.get(offset);
    }

    /** {@return the imaginary part} */
    public float getImag() {
        return buffer.get(offset + 1);
    }

    /** Sets the real part. */
    public void putReal(float real) {
        buffer.put(offset, real);
    }

    /** Sets the imaginary part. */
    public void putImag(float imag) {
        buffer.put(offset + 1, imag);
    }

    /** {@return the parts from this number on: the buffer itself for the first, else an {@link MPI#slice} of it} */
    public FloatBuffer getBuffer() {
        return offset == 0 ? buffer : MPI.slice(buffer, offset);
    }
}
