package mpi;

import dev.verba.datatype.Primitive;

/** The layout of {@link MPI#LONG_INT}. Its one instance is {@link MPI#longInt}. */
public final class LongInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = Primitive.LONG_INT.alignment();

    LongInt() {
        super(Primitive.LONG_INT);
    }

    @Override
    protected LongInt.Data newData() {
        return new LongInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** A view that {@link Struct#getData} has yet to point at a pair. */
        public Data() {}

        /** {@return the value} */
        public long getValue() {
            return getLong(VALUE);
        }

        /** {@return the index} */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(long v) {
            putLong(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
