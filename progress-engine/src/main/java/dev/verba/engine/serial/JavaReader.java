package dev.verba.engine.serial;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link JavaWriter} wrote. The filter sees each class before it is initialised. */
final class JavaReader extends ObjectInputStream {
    /** A hash table may be far longer than its entries' bytes. */
    private static final long MAX_UNBACKED_ELEMENTS = 1 << 28;

    private final Parcel parcel;
    private final ExpectedClasses expected;
    private final ClassFilter filter;
    private final int sender;
    private final int depthLimit;

    /** The classes whose lambdas are in the stream, which names each only after what its lambda has captured. */
    private final List<Class<?>> hosts = new ArrayList<>();

    /** A class's {@code readObject} could swallow it. */
    private @Nullable ObjectException refusal;

    private JavaReader(Parcel parcel, int streamEnd, ExpectedClasses expected, int sender, int depthLimit)
            throws IOException {
        super(new ByteArrayInputStream(parcel.head(), Parcel.HEADER_BYTES, streamEnd - Parcel.HEADER_BYTES));
        this.parcel = parcel;
        this.expected = expected;
        this.filter = new ClassFilter(expected, sender);
        this.sender = sender;
        this.depthLimit = depthLimit;
        enableResolveObject(true);
        setObjectInputFilter(ObjectInputFilter.merge(this::judge, getObjectInputFilter()));
    }

    static @Nullable Object read(Parcel parcel, ExpectedClasses expected, int sender, int depthLimit)
            throws IOException, ClassNotFoundException {
        int hostsEnd = parcel.bodyEnd() - Integer.BYTES;
        int streamEnd = new BodyReader(parcel, hostsEnd).readInt();
        try (JavaReader in = new JavaReader(parcel, streamEnd, expected, sender, depthLimit)) {
            for (BodyReader hosts = new BodyReader(parcel, streamEnd); hosts.remaining() > Integer.BYTES; ) {
                in.hosts.add(expected.load(hosts.readString()));
            }
            return in.readUnlessRefused();
        }
    }

    private @Nullable Object readUnlessRefused() throws IOException, ClassNotFoundException {
        try {
            Object value = readObject();
            if (refusal == null) {
                return value;
            }
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            if (refusal == null) {
                throw e;
            }
        }
        throw refusal;
    }

    private ObjectInputFilter.Status judge(ObjectInputFilter.FilterInfo input) {
        try {
            if (refusal == null) {
                check(input);
            }
        } catch (ObjectException e) {
            refusal = e;
        }
        return refusal == null ? ObjectInputFilter.Status.ALLOWED : ObjectInputFilter.Status.REJECTED;
    }

    private void check(ObjectInputFilter.FilterInfo input) {
        Class<?> type = input.serialClass();
        if (type == JavaWriter.Attached.class) {
            return;
        }
        if (input.depth() > depthLimit) {
            throw ObjectException.tooDeep(sender, depthLimit);
        }
        if (type == null) {
            return;
        }
        boolean isPlain = type.isArray() && type.componentType().isPrimitive();
        if (input.arrayLength() > Math.max(parcel.bytes(), isPlain ? 0 : MAX_UNBACKED_ELEMENTS)) {
            throw ObjectException.from(
                    sender,
                    "claims an array of " + input.arrayLength() + " elements, which its " + parcel.bytes()
                            + " bytes cannot hold.",
                    null);
        }
        if (type == SerializedLambda.class) {
            hosts.forEach(filter::checkLambdaOf);
        }
        filter.check(type);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
        if (type.getName().equals(JavaWriter.Attached.class.getName())) {
            return JavaWriter.Attached.class;
        }
        try {
            return expected.load(type.getName());
        } catch (ClassNotFoundException _) {
            return super.resolveClass(type);
        }
    }

    @Override
    protected @Nullable Object resolveObject(@Nullable Object value) {
        return value instanceof JavaWriter.Attached(int index) ? parcel.array(index) : value;
    }
}
