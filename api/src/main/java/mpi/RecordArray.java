package mpi;

import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.RecordForm;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * A list of a fixed length whose records lie side by side in bytes, as {@link Datatype#of(Class)} describes them, so that
 * {@link Span#of(RecordArray)} can be sent, received into and reduced. Getting an element makes a new record. It holds up to
 * 2 GiB, and needs no Init.
 *
 * @param <R> a record of primitives, enums or such records
 */
public final class RecordArray<R extends Record> extends AbstractList<R> implements RandomAccess {
    private final Class<R> recordClass;
    private final RecordForm form;
    private final byte[] bytes;
    private final MemorySegment segment;
    private final int length;
    private final Datatype type;

    private RecordArray(Class<R> recordClass, int length) {
        try {
            form = formOf(recordClass);
            long maxLength = NewArrays.maxLength(recordClass);
            if (length < 0 || length > maxLength) {
                throw new Mistake(
                        MPI.ERR_COUNT,
                        "The length is " + length + ". Use 0 to " + maxLength + ", and a MemorySegment for more.");
            }
        } catch (Mistake | DatatypeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
        this.recordClass = recordClass;
        this.length = length;
        bytes = new byte[(int) (length * form.type.extent())];
        segment = MemorySegment.ofArray(bytes);
        type = datatypeOf(form);
    }

    static RecordForm formOf(Class<?> recordClass) {
        return RecordForm.of(Mistake.requireGiven(recordClass, MPI.ERR_TYPE, "recordClass"));
    }

    /** {@return a handle that the program may free} */
    static Datatype datatypeOf(RecordForm form) {
        return Datatype.committed(form.type, false).ofJavaValues();
    }

    /** {@return so many records whose components are all 0, false or an enum's first constant} */
    public static <R extends Record> RecordArray<R> allocate(Class<R> recordClass, int length) throws MPIException {
        return new RecordArray<>(recordClass, length);
    }

    /** {@return a copy of the records, none of which may be null} */
    public static <R extends Record> RecordArray<R> of(R[] records) throws MPIException {
        @SuppressWarnings("unchecked") // It is an array of R.
        Class<R> recordClass = (Class<R>) records.getClass().componentType();
        return of(recordClass, Arrays.asList(records));
    }

    /** {@return a copy of the records, none of which may be null} */
    public static <R extends Record> RecordArray<R> of(Class<R> recordClass, Collection<R> records)
            throws MPIException {
        RecordArray<R> copy = allocate(recordClass, records.size());
        int index = 0;
        for (R record : records) {
            copy.store(index++, record);
        }
        return copy;
    }

    /** {@return the number of records} */
    @Override
    public int size() {
        return length;
    }

    /** {@return a new record with the components at that index} */
    @Override
    public R get(int index) {
        return recordClass.cast(form.get(segment, Objects.checkIndex(index, length)));
    }

    /** Stores a record's components at that index. Returns the record that was there. */
    @Override
    public R set(int index, R record) {
        R old = get(index);
        store(index, record);
        return old;
    }

    /** Stores a record's components at that index. Unlike {@link #set}, it makes no record of what was there. */
    public void store(int index, R record) {
        if (record == null) {
            throw new NullPointerException("Record " + index + " is null, which bytes cannot hold. Fill every place.");
        }
        form.set(segment, Objects.checkIndex(index, length), record);
    }

    /** {@return a new array of all the records} */
    public R[] toRecords() {
        @SuppressWarnings("unchecked") // It is an array of R.
        R[] records = (R[]) Array.newInstance(recordClass, length);
        Arrays.setAll(records, this::get);
        return records;
    }

    Span span() {
        return new Span(bytes, 0, length, type);
    }
}
