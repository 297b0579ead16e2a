package dev.verba.mpj;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Type;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Internals;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/** Checks the array, offset, count and datatype that every call takes, and finds the elements that they stand for. */
final class Items {
    private Items() {}

    /** {@return whether the buffer is an array of the datatype's primitive} */
    static boolean isPlain(@Nullable Object buf, @Nullable Datatype type) {
        return buf != null && type != null && buf.getClass() == type.base.plainArray;
    }

    static boolean areObjects(@Nullable Datatype type) {
        return type != null && type.base == Base.OBJECT;
    }

    /** {@return the items of a primitive array, all of which must lie within it} */
    static Span span(@Nullable Object buf, long offset, long count, Datatype type) {
        check(buf, offset, count, type);
        if (type.base == Base.OBJECT) {
            throw Errors.of(
                    mpi.MPI.ERR_TYPE, "One datatype of the call is of OBJECT and the other is not. Use one base type.");
        }
        return unchecked(buf, offset, count, type);
    }

    static Span unchecked(@Nullable Object buf, long offset, long count, Datatype type) {
        return Internals.span(buf, offset * type.base.bytes, count, type.core);
    }

    /** {@return those of the items that lie within a primitive array, for a receive} */
    static Span roomFor(@Nullable Object buf, long offset, long count, Datatype type) {
        return unchecked(buf, offset, room(buf, offset, count, type), type);
    }

    static void check(@Nullable Object buf, long offset, long count, Datatype type) {
        if (room(buf, offset, count, type) < count) {
            throw outside(buf, offset, count, type);
        }
    }

    /** {@return how many of the items lie within the array} A receive may ask for more. */
    static long room(@Nullable Object buf, long offset, long count, Datatype type) {
        if ((count <= 0 || !isPlain(buf, type) || type.size == 0) && !needsArray(buf, count, type)) {
            return count;
        }
        long length = Array.getLength(buf);
        long lastItem = offset + (count - 1) * type.extent;
        if (Math.min(offset, lastItem) + type.first >= 0 && Math.max(offset, lastItem) + type.end <= length) {
            return count;
        }
        return roomForSome(buf, offset, count, type);
    }

    private static boolean needsArray(@Nullable Object buf, long count, Datatype type) {
        if (count < 0) {
            throw Errors.of(mpi.MPI.ERR_COUNT, "The count is " + count + ". Use 0 or more.");
        }
        if (Errors.given(type, "datatype").size == 0 || count == 0) {
            return false;
        }
        if (type.base == Base.OBJECT && buf instanceof Object[]) {
            return true;
        }
        String wanted = type.base == Base.OBJECT ? "an array of objects" : type.base.plainArray.getSimpleName();
        throw Errors.of(
                mpi.MPI.ERR_BUFFER,
                "The buffer is " + (buf == null ? "null" : "a " + buf.getClass().getSimpleName()) + ", but " + type
                        + " needs " + wanted + ". "
                        + (buf instanceof Object[]
                                ? "Send its elements as MPI.OBJECT, or its rows one by one."
                                : "Pass such an array, even for one value, or another datatype."));
    }

    private static long roomForSome(@Nullable Object buf, long offset, long count, Datatype type) {
        long length = Array.getLength(buf);
        if (offset + type.first < 0 || offset + type.first > length) {
            throw outside(buf, offset, count, type);
        }
        if (offset + type.end > length) {
            return 0;
        }
        return 1 + (type.extent > 0 ? length - offset - type.end : offset + type.first) / Math.abs(type.extent);
    }

    private static RuntimeException outside(@Nullable Object buf, long offset, long count, Datatype type) {
        long lastItem = offset + (count - 1) * type.extent;
        return Errors.of(
                mpi.MPI.ERR_BUFFER,
                "The offset " + offset + " and the count " + count + " of " + type + " reach from element "
                        + (Math.min(offset, lastItem) + type.first) + " to "
                        + (Math.max(offset, lastItem) + type.end - 1) + ", but the array has length "
                        + Array.getLength(buf) + ". Use a longer array, or another offset or count.");
    }

    /** {@return the objects of the items, side by side} They are not copied. */
    static Object[] objects(@Nullable Object buf, long offset, long count, Datatype type) {
        check(buf, offset, count, type);
        if (!(buf instanceof Object[] array) || count * type.size == 0) {
            return new Object[0];
        }
        if (type.isDense()) {
            return Arrays.copyOfRange(array, (int) offset, (int) (offset + count * type.size), Object[].class);
        }
        return Arrays.stream(places(offset, count, type))
                .mapToObj(place -> array[place])
                .toArray();
    }

    /** Puts objects in the place of the first of the items. */
    static void store(Object[] objects, @Nullable Object buf, long offset, long count, Datatype type) {
        long room = room(buf, offset, count, type) * type.size;
        if (objects.length > room) {
            throw Errors.of(
                    mpi.MPI.ERR_TRUNCATE,
                    "The message has " + objects.length + " objects, but the array, offset and count have room for "
                            + room + ". Receive into a larger buffer, or call Probe first to learn the size.");
        }
        if (!(buf instanceof Object[] array) || objects.length == 0) {
            return;
        }
        Class<?> element = array.getClass().getComponentType();
        for (Object object : objects) {
            if (object != null && !element.isInstance(object)) {
                throw Errors.of(
                        mpi.MPI.ERR_TYPE,
                        "The message has a " + object.getClass().getTypeName() + ", which does not fit in a "
                                + array.getClass().getTypeName()
                                + ". Receive into an array of the class that is sent.");
            }
        }
        if (type.isDense()) {
            System.arraycopy(objects, 0, array, (int) offset, objects.length);
        } else {
            int[] places = places(offset, Math.ceilDiv(objects.length, type.size), type);
            for (int i = 0; i < objects.length; i++) {
                array[places[i]] = objects[i];
            }
        }
    }

    /** {@return the index of each element of the items} It packs an array whose elements are their own indexes. */
    private static int[] places(long offset, long count, Datatype type) {
        long lastItem = offset + (count - 1) * type.extent;
        int low = (int) (Math.min(offset, lastItem) + type.first);
        int[] indexes = IntStream.range(low, (int) (Math.max(offset, lastItem) + type.end))
                .toArray();
        int[] places = new int[Math.toIntExact(count * type.size)];
        flat(places, 0, places.length, Base.INT)
                .copyFrom(cursor(indexes, offset - low, count, type), (long) places.length * Integer.BYTES);
        return places;
    }

    /** {@return a cursor on items that have been checked} */
    static Cursor cursor(@Nullable Object array, long offset, long count, Datatype type) {
        Cursor cursor = new Cursor();
        cursor.openAt(array, offset * type.base.bytes, count, type.layout.compile(), true);
        return cursor;
    }

    /** {@return a cursor on elements that lie side by side} */
    static Cursor flat(Object array, long offset, long elements, Base base) {
        Cursor cursor = new Cursor();
        cursor.openAt(
                array, offset * base.bytes, elements, Type.of(base.primitive).compile(), true);
        return cursor;
    }

    /** {@return a span of a new array, with room for the elements of so many primitive items side by side} */
    static Span scratch(long count, Datatype type) {
        int elements = Math.toIntExact(count * type.size);
        Object array = elements == 0 ? null : Array.newInstance(type.base.plainArray.getComponentType(), elements);
        return Internals.span(array, 0, elements, type.base.element);
    }

    /** {@return a copy of primitive items, as their elements side by side} */
    static Span copy(@Nullable Object buf, long offset, long count, Datatype type) {
        check(buf, offset, count, type);
        Span copy = scratch(count, type);
        Object array = copy.memory();
        if (array != null) {
            Cursor items = cursor(buf, offset, count, type);
            flat(array, 0, copy.count(), type.base).copyFrom(items, items.length());
        }
        return copy;
    }
}
