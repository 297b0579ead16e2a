package mpi;

import dev.verba.datatype.Primitive;

/** The layout of {@link MPI#FLOAT_INT}. Its one instance is {@link MPI#floatInt}. */
public final class FloatInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = Primitive.FLOAT_INT.alignment();

    FloatInt() {
        super(Primitive.FLOAT_INT);
    }

    @Override
    protected FloatInt.Data newData() {
        return new FloatInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** A view that {@link Struct#getData} has yet to point at a pair. */
        public Data() {}

        /** {@return the value} */
        public float getValue() {
            return getFloat(VALUE);
        }

        /** {@return the index} */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(float v) {
            putFloat(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
