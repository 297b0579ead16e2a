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

    static ObjectException noObject(int sender) {
        return new ObjectException(
                "The message from rank " + sender
                        + " is no serialised object. Send it with sendObject, and keep other messages on other tags.",
                null);
    }

    static ObjectException tooLarge(String subject, long limitBytes) {
        return new ObjectException(
                subject + " more than the limit of " + limitBytes + " bytes for an object. Raise "
                        + ObjectParams.SIZE_LIMIT.name() + ".",
                null);
    }

    static ObjectException tooLarge(int sender, long bytes, long limitBytes) {
        return tooLarge("The message from rank " + sender + " has " + bytes + " bytes,", limitBytes);
    }

    static ObjectException tooDeep(int sender, int limit) {
        return from(
                sender,
                "nests more than " + limit + " deep, which is the limit. Raise " + ObjectParams.DEPTH_LIMIT.name()
                        + ", or put a chain's links in a list.",
                null);
    }

    static ObjectException otherVersion(int sender, Class<?> type) {
        return from(
                sender,
                "has another version of " + type.getTypeName() + " than this rank. Run the same build on both.",
                null);
    }

    /** {@return one whose text follows "The object from rank N "} */
    static ObjectException from(int sender, String predicate, @Nullable Throwable cause) {
        return new ObjectException("The object from rank " + sender + " " + predicate, cause);
    }
}
