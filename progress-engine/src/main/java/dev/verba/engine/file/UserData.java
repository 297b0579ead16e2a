package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.Type;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Failure;
import org.jspecify.annotations.Nullable;

/** The user's buffer as a stream of bytes in the file's representation. It is passed once, in order. */
final class UserData {
    final Cursor cursor;
    private final Representation.@Nullable Converter converter;

    /** @throws DatatypeException if a value that is to be written does not fit the representation */
    UserData(Cursor cursor, Type type, Representation representation, boolean writing) {
        this.cursor = cursor;
        converter = cursor.length() > 0 ? representation.converter(cursor, type, writing) : null;
    }

    /** {@return the bytes that it takes in the file} */
    long length() {
        return converter == null ? cursor.length() : converter.length();
    }

    /** {@return the bytes of memory that have been passed} */
    long movedBytes() {
        return cursor.position();
    }

    boolean isConverted() {
        return converter != null;
    }

    /** {@return where the rest lies if the system can reach it as it is and nobody can free it, and otherwise 0} */
    long address() {
        requireAlive();
        return converter == null ? cursor.address() : 0;
    }

    /** Passes bytes that have been moved through their {@link #address}. */
    void skip(long bytes) {
        cursor.seek(cursor.position() + bytes);
    }

    /** Opens another cursor on the next bytes, which need no conversion, and passes them. */
    void lend(Cursor other, long bytes) {
        other.openRange(cursor, cursor.position(), bytes);
        skip(bytes);
    }

    void pack(long toAddress, long bytes) {
        copy(() -> {
            if (converter == null) {
                cursor.pack(toAddress, bytes);
            } else {
                converter.pack(toAddress, bytes);
            }
        });
    }

    void unpack(long fromAddress, long bytes) {
        copy(() -> {
            if (converter == null) {
                cursor.unpack(fromAddress, bytes);
            } else {
                converter.unpack(fromAddress, bytes);
            }
        });
    }

    /** A copy is dropped if its memory is freed meanwhile, and a conversion may then have failed on stale bytes. */
    private void copy(Runnable work) {
        requireAlive();
        try {
            work.run();
        } finally {
            requireAlive();
        }
    }

    void requireAlive() {
        requireAlive(cursor);
    }

    static void requireAlive(Cursor cursor) {
        if (!cursor.isAlive()) {
            throw new Mistake(ErrorClass.BUFFER, Failure.BUFFER_CLOSED.text());
        }
    }
}
