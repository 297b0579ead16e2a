package dev.verba.engine.serial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.params.Params;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The message of an object: its Java serialisation or, if that failed, an excuse that makes the receiver fail too,
 * instead of waiting. Immutable.
 */
public final class ObjectCodec {
    private static final String EXCUSE = "No object: ";
    private static final byte[] EXCUSE_BYTES = EXCUSE.getBytes(UTF_8);
    /** Short enough to fit the least size limit, and to be sent without waiting. */
    private static final int MAX_EXCUSE_CHARS = 320;

    private final long sizeLimitBytes;
    private final int depthLimit;

    public ObjectCodec(Params params) {
        sizeLimitBytes = params.get(ObjectParams.SIZE_LIMIT);
        depthLimit = params.get(ObjectParams.DEPTH_LIMIT);
    }

    /** {@return the value's message} Throws {@link ObjectException} if it has none. */
    public byte[] encode(@Nullable Object value) {
        BoundedBytes message = new BoundedBytes();
        try (ObjectOutputStream out = new ObjectOutputStream(message)) {
            out.writeObject(value);
        } catch (ObjectException e) {
            throw e;
        } catch (NotSerializableException e) {
            throw new ObjectException(
                    "The object cannot be serialised, because " + e.getMessage()
                            + " is not Serializable. Make that class"
                            + " implement it, or make the field that holds it transient.",
                    e);
        } catch (IOException | RuntimeException e) {
            throw new ObjectException("The object cannot be serialised: " + e + ".", e);
        } catch (StackOverflowError e) {
            throw new ObjectException(
                    "The object's references nest too deeply to be serialised. Put a chain's links in a list.", null);
        }
        return message.bytes.toByteArray();
    }

    /** {@return the message that stands in for an object that could not be sent} */
    public static byte[] excuse(String reason) {
        return (EXCUSE + reason.substring(0, Math.min(reason.length(), MAX_EXCUSE_CHARS))).getBytes(UTF_8);
    }

    /** Throws {@link ObjectException} if a message is too long to be read. */
    public void checkSize(long bytes, int sender) {
        if (bytes > sizeLimitBytes) {
            throw tooLarge("The message from rank " + sender + " has " + bytes + " bytes,");
        }
    }

    /** {@return the object in a message} Throws {@link ObjectException} if there is none of that type. */
    public <T> @Nullable T decode(byte[] message, int sender, Class<T> type, List<Class<?>> others) {
        checkSize(message.length, sender);
        if (Arrays.equals(
                message, 0, Math.min(message.length, EXCUSE_BYTES.length), EXCUSE_BYTES, 0, EXCUSE_BYTES.length)) {
            throw new ObjectException(
                    "Rank " + sender + " could not send its object. "
                            + new String(message, UTF_8).substring(EXCUSE.length()),
                    null);
        }
        @SuppressWarnings("unchecked") // int.class is a Class<Integer>.
        Class<T> boxed = (Class<T>) MethodType.methodType(type).wrap().returnType();
        Object value = new FilteredReader(new ExpectedClasses(boxed, others), sizeLimitBytes, depthLimit)
                .read(message, sender);
        if (value != null && !boxed.isInstance(value)) {
            throw new ObjectException(
                    "The object from rank " + sender + " is a "
                            + value.getClass().getTypeName() + ", but a " + type.getTypeName()
                            + " is expected. Name the type that is sent.",
                    null);
        }
        return boxed.cast(value);
    }

    private ObjectException tooLarge(String subject) {
        return new ObjectException(
                subject + " more than the limit of " + sizeLimitBytes + " bytes for an object. Raise "
                        + ObjectParams.SIZE_LIMIT.name() + ", or send its arrays as spans.",
                null);
    }

    /** Stops an object that is too large before it has filled the heap. */
    private final class BoundedBytes extends OutputStream {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] more, int from, int length) {
            if (length > sizeLimitBytes - bytes.size()) {
                throw tooLarge("The serialised object takes");
            }
            bytes.write(more, from, length);
        }
    }
}
