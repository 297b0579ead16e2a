package mpi;

import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.RecordForm;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries each array of {@link UnequalArrayOperations} as an object: the name of its type, and its primitives. */
final class UnequalArrays {
    private static final Class<?>[] NO_OTHERS = {};

    private UnequalArrays() {}

    static @Nullable Class<?> classOf(@Nullable Object array) {
        return array == null ? null : array.getClass();
    }

    static <A> A[] exchange(Comm comm, Route route, int root, @Nullable List<A> arrays, @Nullable Class<?> arrayType) {
        List<ObjectCall.Supplied> sent = arrays == null
                ? null
                : arrays.stream()
                        .<ObjectCall.Supplied>map(array -> () -> pack(array))
                        .toList();
        return new ObjectCall(comm, false).raising(call -> {
            List<Object @Nullable []> got = call.collective(route, root, sent, Object[].class, NO_OTHERS);
            @SuppressWarnings("unchecked") // It is an array of A.
            A[] all = (A[]) Array.newInstance(elementOf(arrayType).arrayType(), got.size());
            for (int i = 0; i < all.length; i++) {
                Array.set(
                        all,
                        i,
                        unpack(Objects.requireNonNull(got.get(i)), elementOf(arrayType), route.sender(i, root)));
            }
            return all;
        });
    }

    private static Class<?> elementOf(@Nullable Class<?> arrayType) {
        Class<?> element = arrayType == null ? null : arrayType.componentType();
        if (element == null || !(element.isPrimitive() || element.isRecord())) {
            throw new Mistake(
                    MPI.ERR_TYPE,
                    "An array is " + (arrayType == null ? "null" : "a " + arrayType.getTypeName())
                            + ". Give an array of primitives or records, which may be empty, or use the call for objects.");
        }
        return element;
    }

    private static Object[] pack(@Nullable Object array) {
        Class<?> element = elementOf(classOf(array));
        if (!(array instanceof Record[] records)) {
            return new Object[] {element.getName(), Objects.requireNonNull(array)};
        }
        RecordForm form = formOf(element);
        if (records.length > NewArrays.maxLength(element)) {
            throw new Mistake(
                    MPI.ERR_COUNT,
                    "An array has more than " + NewArrays.maxLength(element) + " records. Send it in parts.");
        }
        byte[] bytes = new byte[(int) (records.length * form.type.extent())];
        MemorySegment segment = MemorySegment.ofArray(bytes);
        for (int i = 0; i < records.length; i++) {
            try {
                form.set(segment, i, records[i]);
            } catch (RuntimeException e) {
                throw new Mistake(MPI.ERR_TYPE, "Record " + i + " is null or has a null part. Fill every place.", e);
            }
        }
        return new Object[] {element.getName(), bytes, records.length};
    }

    private static Object unpack(Object[] packed, Class<?> element, int sender) {
        if (!packed[0].equals(element.getName())) {
            throw new Mistake(
                    MPI.ERR_TYPE,
                    "Rank " + sender + " sent an array of " + packed[0] + ", but this rank's is of " + element.getName()
                            + ". Use the same type on every rank.");
        }
        if (element.isPrimitive()) {
            return packed[1];
        }
        RecordForm form = formOf(element);
        MemorySegment segment = MemorySegment.ofArray((byte[]) packed[1]);
        Object[] records = (Object[]) Array.newInstance(element, (Integer) packed[2]);
        for (int i = 0; i < records.length; i++) {
            records[i] = form.get(segment, i);
        }
        return records;
    }

    private static RecordForm formOf(Class<?> element) {
        try {
            return RecordForm.of(element);
        } catch (DatatypeException e) {
            throw Mistake.from(e);
        }
    }
}
