package dev.verba.engine.serial;

import org.jspecify.annotations.Nullable;

/** An object cannot be sent or received. The message is whole sentences, with the remedy. */
public final class ObjectException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ObjectException(String text, @Nullable Throwable cause) {
        super(text, cause, false, false);
    }
}
