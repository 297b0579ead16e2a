package dev.verba.engine.serial;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.StreamCorruptedException;
import org.jspecify.annotations.Nullable;

/** Reads one message. The filter sees each class before it is initialised, so none of a refused one's code runs. */
final class FilteredReader implements ObjectInputFilter {
    private final ExpectedClasses expected;
    private final long sizeLimitBytes;
    private final int depthLimit;
    private long messageBytes;
    private @Nullable String refusal;

    FilteredReader(ExpectedClasses expected, long sizeLimitBytes, int depthLimit) {
        this.expected = expected;
        this.sizeLimitBytes = sizeLimitBytes;
        this.depthLimit = depthLimit;
    }

    @Nullable
    Object read(byte[] message, int sender) {
        messageBytes = message.length;
        String subject = "The object from rank " + sender + " ";
        try (ObjectInputStream in = new Stream(message)) {
            in.setObjectInputFilter(ObjectInputFilter.merge(this, in.getObjectInputFilter()));
            Object value = in.readObject();
            if (refusal == null) {
                return value;
            }
        } catch (StreamCorruptedException | EOFException e) {
            if (refusal == null) {
                throw new ObjectException(
                        "The message from rank " + sender + " is no serialised object (" + e
                                + "). Send it with sendObject, and keep other messages on other tags.",
                        e);
            }
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            if (refusal == null) {
                throw new ObjectException(subject + "cannot be read: " + e + ".", e);
            }
        } catch (StackOverflowError e) {
            refusal = "nests too deeply for this thread's stack. Raise -Xss, or put a chain's links in a list.";
        }
        throw new ObjectException(subject + refusal, null);
    }

    @Override
    public Status checkInput(FilterInfo input) {
        if (refusal == null) {
            refusal = objection(input);
        }
        return refusal == null ? Status.ALLOWED : Status.REJECTED;
    }

    private @Nullable String objection(FilterInfo input) {
        if (input.depth() > depthLimit) {
            return "nests more than " + depthLimit + " deep, which is the limit. Raise "
                    + ObjectParams.DEPTH_LIMIT.name() + ", or put a chain's links in a list.";
        }
        Class<?> type = input.serialClass();
        if (type == null) {
            return null;
        }
        // A hash table may be far longer than its entries' bytes; an array of primitives cannot be.
        boolean isPlain = type.isArray() && type.componentType().isPrimitive();
        if (input.arrayLength() > (isPlain ? messageBytes : sizeLimitBytes)) {
            return "claims an array of " + input.arrayLength() + " elements, which its " + messageBytes
                    + " bytes cannot hold.";
        }
        if (!expected.admit(type)) {
            return "was refused: it has a " + type.getTypeName() + ", which is no part of the expected "
                    + expected.name() + ". If it is wanted, name its class too, after the other arguments.";
        }
        return null;
    }

    private final class Stream extends ObjectInputStream {
        Stream(byte[] message) throws IOException {
            super(new ByteArrayInputStream(message));
        }

        /** The program's classes may be out of reach of the library's loader. */
        @Override
        protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
            Class<?> found = expected.load(type.getName());
            return found != null ? found : super.resolveClass(type);
        }
    }
}
