package dev.verba.engine.serial;

import dev.verba.datatype.storage.Chain;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes any object by Java's serialisation, with its large arrays attached to the parcel. After the stream come the names
 * of the classes whose lambdas it has, and then where the stream ends.
 */
final class JavaWriter extends ObjectOutputStream {
    /** Stands in the stream for an attached array. */
    record Attached(int index) implements Serializable {}

    /** A shorter array costs less than its stand-in. */
    private static final int LEAST_ATTACHED_BYTES = 256;

    private static final ClassValue<Boolean> WRITES_ITSELF = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return !StandardClasses.isInJdk(type)
                    && !StandardClasses.has(type)
                    && (Externalizable.class.isAssignableFrom(type)
                            || Stream.of(type.getDeclaredMethods())
                                    .anyMatch(method -> method.getName().equals("writeObject")));
        }
    };

    private final ParcelBuilder out;
    private final Set<String> lambdaHosts = new LinkedHashSet<>();

    /** A class's own {@code writeObject} may change an array once it has written it. */
    private boolean mustCopy;

    private @Nullable Object unshared;

    private JavaWriter(ParcelBuilder out) throws IOException {
        super(out);
        this.out = out;
        enableReplaceObject(true);
    }

    static Parcel write(@Nullable Object value, long sizeLimitBytes) throws IOException {
        ParcelBuilder out = new ParcelBuilder(sizeLimitBytes);
        try (JavaWriter stream = new JavaWriter(out)) {
            stream.writeObject(value);
            stream.flush();
            int streamEnd = out.position();
            stream.lambdaHosts.forEach(out::writeString);
            out.writeInt(streamEnd);
        }
        return out.build(Parcel.Format.JAVA);
    }

    @Override
    protected void annotateClass(Class<?> type) {
        mustCopy |= WRITES_ITSELF.get(type);
    }

    /** The stream would remember a stand-in, though the array may come again with other contents. */
    @Override
    public void writeUnshared(@Nullable Object value) throws IOException {
        unshared = value;
        super.writeUnshared(value);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected Object replaceObject(Object value) {
        if (value instanceof SerializedLambda lambda) {
            lambdaHosts.add(lambda.getCapturingClass().replace('/', '.'));
        } else if (value.getClass().isArray()
                && !(value instanceof Object[])
                && value != unshared
                && Chain.bytesOf(value) >= LEAST_ATTACHED_BYTES) {
            return new Attached(out.attach(mustCopy ? Parcel.copyOf(value) : value));
        }
        return value;
    }
}
