package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Type;
import org.jspecify.annotations.Nullable;

/** The form that values have in a file. */
public abstract sealed class Representation permits NativeRepresentation, External32Representation, UserRepresentation {
    /** The user's buffer as the file's bytes. It goes one way, in order, and stops and resumes at any byte. */
    interface Converter {
        long length();

        void pack(long toAddress, long bytes);

        void unpack(long fromAddress, long bytes);
    }

    /** {@return what is equal on ranks that have named the same representation} */
    abstract long id();

    /** {@return how the type lies in the file} */
    abstract Type counterpart(Type type);

    /** {@return a converter for the items under the cursor, which has data, or null if they need none} */
    abstract @Nullable Converter converter(Cursor cursor, Type type, boolean writing);
}
