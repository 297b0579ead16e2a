package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Type;
import org.jspecify.annotations.Nullable;

/** Values as they lie in memory. */
public final class NativeRepresentation extends Representation {
    @Override
    long id() {
        return 0;
    }

    @Override
    Type counterpart(Type type) {
        return type;
    }

    @Override
    @Nullable
    Converter converter(Cursor cursor, Type type, boolean writing) {
        return null;
    }
}
