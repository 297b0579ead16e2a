package dev.verba.mpj;

import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import mpi.Internals;

/**
 * What a buffer's elements are. A message says so in its note, and there too how many objects it has, so that a probe can
 * tell.
 */
@SuppressWarnings("ImmutableEnumChecker") // Nothing here changes the datatype.
enum Base {
    /** Of the markers and of NULL, and of a message that has no note. */
    NONE(Primitive.BYTE, Void.class),
    BYTE(Primitive.BYTE, byte[].class),
    CHAR(Primitive.CHAR, char[].class),
    SHORT(Primitive.SHORT, short[].class),
    BOOLEAN(Primitive.BOOLEAN, boolean[].class),
    INT(Primitive.INT, int[].class),
    LONG(Primitive.LONG, long[].class),
    FLOAT(Primitive.FLOAT, float[].class),
    DOUBLE(Primitive.DOUBLE, double[].class),
    PACKED(Primitive.PACKED, byte[].class),
    /** Its datatypes lay out ints, which stand for places in the array. */
    OBJECT(Primitive.INT, Void.class);

    private static final int BITS = 4;
    private static final Base[] ALL = values();

    static final int MAX_OBJECTS = -1 >>> BITS;

    final Primitive primitive;
    final int bytes;

    /** The class of the arrays that go to the library as they are. */
    final Class<?> plainArray;

    final mpi.Datatype element;

    Base(Primitive primitive, Class<?> plainArray) {
        this.primitive = primitive;
        this.bytes = (int) Type.of(primitive).size();
        this.plainArray = plainArray;
        this.element = datatype(Type.of(primitive));
    }

    /** {@return the library's handle for a layout of these elements} */
    mpi.Datatype datatype(Type layout) {
        return Internals.datatype(layout, ordinal());
    }

    /** {@return the library's datatype for the bytes of so many serialised objects} */
    static mpi.Datatype ofObjects(int count) {
        return Internals.datatype(Type.of(Primitive.BYTE), count << BITS | OBJECT.ordinal());
    }

    int elementsIn(long messageBytes) {
        return (int) (messageBytes >> Integer.numberOfTrailingZeros(bytes));
    }

    static Base inNote(int note) {
        return ALL[note & ((1 << BITS) - 1)];
    }

    static int objectsInNote(int note) {
        return note >>> BITS;
    }
}
