package mpi;

import dev.verba.datatype.Primitive;

/** The layout of {@link MPI#DOUBLE_INT}. Its one instance is {@link MPI#doubleInt}. */
public final class DoubleInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = Primitive.DOUBLE_INT.alignment();

    DoubleInt() {
        super(Primitive.DOUBLE_INT);
    }

    @Override
    protected DoubleInt.Data newData() {
        return new DoubleInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** A view that {@link Struct#getData} has yet to point at a pair. */
        public Data() {}

        /** {@return the value} */
        public double getValue() {
            return getDouble(VALUE);
        }

        /** {@return the index} */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(double v) {
            putDouble(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
