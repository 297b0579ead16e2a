package mpi;

import dev.verba.datatype.Primitive;

/** The layout of {@link MPI#SHORT_INT}. Its one instance is {@link MPI#shortInt}. */
public final class ShortInt extends Struct {
    private static final int VALUE = 0;
    private static final int INDEX = Primitive.SHORT_INT.alignment();

    ShortInt() {
        super(Primitive.SHORT_INT);
    }

    @Override
    protected ShortInt.Data newData() {
        return new ShortInt.Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        /** A view that {@link Struct#getData} has yet to point at a pair. */
        public Data() {}

        /** {@return the value} */
        public short getValue() {
            return getShort(VALUE);
        }

        /** {@return the index} */
        public int getIndex() {
            return getInt(INDEX);
        }

        /** Sets the value. */
        public void putValue(short v) {
            putShort(VALUE, v);
        }

        /** Sets the index. */
        public void putIndex(int v) {
            putInt(INDEX, v);
        }
    }
}
