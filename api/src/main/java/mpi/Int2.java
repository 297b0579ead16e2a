package mpi;

import dev.verba.datatype.Primitive;

/** The layout of {@link MPI#INT2}. Its one instance is {@link MPI#int2}. */
public final class Int2 extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = Primitive.INT2.alignment();

    Int2() {
        super(Primitive.INT2);
    }

    @Override
    protected Int2.Data newData() {
        return new Int2.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** A view that {@link Struct#getData} has yet to point at a pair. */
        public Data() {}

        /** {@return the value} */
        public int getValue() {
            return getInt(VALUE);
        }

        /** {@return the index} */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(int v) {
            putInt(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
