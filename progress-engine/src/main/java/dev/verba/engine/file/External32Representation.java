package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.External32;
import dev.verba.datatype.External32Converter;
import dev.verba.datatype.Type;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;

/** The standard's portable form. A write is refused before it starts if a value does not fit. */
public final class External32Representation extends Representation {
    @Override
    long id() {
        return 1;
    }

    @Override
    Type counterpart(Type type) {
        return External32.counterpart(type);
    }

    @Override
    Converter converter(Cursor cursor, Type type, boolean writing) {
        External32Converter values = new External32Converter(cursor, type);
        if (writing) {
            values.requireFit();
        }
        return new Converter() {
            @Override
            public long length() {
                return values.length();
            }

            @Override
            public void pack(long toAddress, long bytes) {
                try {
                    values.pack(toAddress, bytes);
                } catch (DatatypeException e) {
                    throw new Mistake(
                            ErrorClass.CONVERSION, "The buffer changed while it was written. " + e.getMessage());
                }
            }

            @Override
            public void unpack(long fromAddress, long bytes) {
                values.unpack(fromAddress, bytes);
            }
        };
    }
}
