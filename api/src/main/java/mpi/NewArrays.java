package mpi;

import dev.verba.datatype.MemoryLayouts;
import dev.verba.datatype.RecordForm;
import java.lang.reflect.Array;

/** Makes the arrays that whole messages are received into. An element is a primitive or a record of primitives. */
final class NewArrays {
    /** The longest array that every JVM can make. */
    static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private NewArrays() {}

    static Datatype typeOf(Class<?> element) {
        return element.isPrimitive()
                ? Datatype.predefined(MemoryLayouts.primitiveOf(element))
                : RecordArray.datatypeOf(RecordForm.of(element));
    }

    static long maxLength(Class<?> element) {
        return MAX_LENGTH
                / (element.isPrimitive() ? 1 : RecordForm.of(element).type.extent());
    }

    static Object receive(Message message, Class<?> element, int length) {
        if (element.isRecord()) {
            RecordArray<?> records = RecordArray.allocate(element.asSubclass(Record.class), length);
            message.mRecv(Span.of(records));
            return records.toRecords();
        }
        Object array = Array.newInstance(element, length);
        message.mRecv(Span.of(array, length, typeOf(element)));
        return array;
    }
}
