package dev.verba.engine.serial;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import org.jspecify.annotations.Nullable;

/** An object cannot be sent or received. The message is whole sentences, with the remedy. */
public final class ObjectException extends Mistake {
    private static final long serialVersionUID = 1;

    ObjectException(String text, @Nullable Throwable cause) {
        super(ErrorClass.TYPE, text, cause);
    }
}
