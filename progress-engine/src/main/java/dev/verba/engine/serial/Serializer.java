package dev.verba.engine.serial;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.params.Params;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes parcels of objects, and objects of parcels. Every failure is a {@link Mistake}. Safe for any thread. */
public final class Serializer {
    /** The program's own codec. */
    public interface Codec {
        byte[] encode(Object value) throws IOException;

        @Nullable
        Object decode(byte[] bytes, Class<?> type) throws IOException;
    }

    private record Naming(
            Class<?> type, List<Class<?>> others, @Nullable ClassLoader context, boolean admitsAll) {}

    private static final int MAX_NAMINGS = 1024;

    private final long sizeLimitBytes;
    private final int depthLimit;
    private final ClassPatterns patterns;
    private final Map<Naming, ExpectedClasses> namings = new ConcurrentHashMap<>();

    public Serializer(Params params) {
        this(
                params.get(ObjectParams.SIZE_LIMIT),
                params.get(ObjectParams.DEPTH_LIMIT),
                params.get(ObjectParams.CLASSES));
    }

    private Serializer(long sizeLimitBytes, int depthLimit, ClassPatterns patterns) {
        this.sizeLimitBytes = sizeLimitBytes;
        this.depthLimit = depthLimit;
        this.patterns = patterns;
    }

    /** {@return one that only the heap and the stack limit} */
    public static Serializer unlimited() {
        return new Serializer(IncomingParcel.MAX_BYTES, Integer.MAX_VALUE, ClassPatterns.NONE);
    }

    /** {@return what a receiver on this thread expects} With {@code admitsAll}, the others only lend their class loaders. */
    public ExpectedClasses expecting(Class<?> type, List<Class<?>> others, boolean admitsAll) {
        Naming naming = new Naming(type, others, Thread.currentThread().getContextClassLoader(), admitsAll);
        ExpectedClasses expected = namings.get(naming);
        if (expected == null) {
            expected = new ExpectedClasses(type, others, naming.context, patterns, admitsAll);
            if (namings.size() >= MAX_NAMINGS) {
                namings.clear();
            }
            namings.put(naming, expected);
        }
        return expected;
    }

    public IncomingParcel newIncoming() {
        return new IncomingParcel(sizeLimitBytes);
    }

    /** {@return the value's parcel, which shares its primitive arrays} */
    public Parcel encode(@Nullable Object value, @Nullable Codec codec) {
        try {
            if (codec != null && value != null) {
                ParcelBuilder out = new ParcelBuilder(sizeLimitBytes);
                out.attach(codec.encode(value));
                return out.build(Parcel.Format.CUSTOM);
            }
            // A filter for the whole JVM may have limits that only Java's own streams can apply.
            Parcel compact = ObjectInputFilter.Config.getSerialFilter() == null
                    ? CompactWriter.write(value, sizeLimitBytes, depthLimit)
                    : null;
            return compact != null ? compact : JavaWriter.write(value, sizeLimitBytes);
        } catch (ObjectException e) {
            throw e;
        } catch (NotSerializableException e) {
            throw new ObjectException(
                    "The object cannot be serialised, because " + e.getMessage() + " is not Serializable. "
                            + (String.valueOf(e.getMessage()).contains(CompactForm.LAMBDA)
                                    ? "Give the lambda a type that extends Serializable."
                                    : "Make that class implement it, or make the field that holds it transient."),
                    e);
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            throw new ObjectException("The object cannot be serialised: " + e + ".", e);
        } catch (StackOverflowError e) {
            throw new ObjectException(
                    "The object's references nest too deeply to be serialised. Put a chain's links in a list.", null);
        }
    }

    /** {@return the object in a parcel, which is of the expected type} It takes over the parcel's arrays. */
    public @Nullable Object decode(Parcel parcel, int sender, ExpectedClasses expected, @Nullable Codec codec) {
        if (parcel.bytes() > sizeLimitBytes) {
            throw ObjectException.tooLarge(sender, parcel.bytes(), sizeLimitBytes);
        }
        Object value;
        try {
            value = read(parcel, sender, expected, codec);
        } catch (Mistake e) {
            throw e;
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
            Throwable cause = e instanceof InvocationTargetException call ? call.getCause() : e;
            throw ObjectException.from(sender, "cannot be read: " + cause + ".", cause);
        } catch (StackOverflowError e) {
            throw ObjectException.from(
                    sender,
                    "nests too deeply for this thread's stack. Raise -Xss, or put a chain's links in a list.",
                    null);
        }
        if (value != null && !expected.type.isInstance(value)) {
            throw ObjectException.from(
                    sender,
                    "is a " + value.getClass().getTypeName() + ", but a " + expected.type.getTypeName()
                            + " is expected. Name the type that is sent.",
                    null);
        }
        return value;
    }

    private @Nullable Object read(Parcel parcel, int sender, ExpectedClasses expected, @Nullable Codec codec)
            throws IOException, ReflectiveOperationException {
        return switch (parcel.format()) {
            case COMPACT -> CompactReader.read(parcel, expected, sender, depthLimit);
            case JAVA -> JavaReader.read(parcel, expected, sender, depthLimit);
            case CUSTOM -> {
                if (codec == null) {
                    throw ObjectException.from(
                            sender, "was made by a codec, but this rank has none. Call setObjectCodec here too.", null);
                }
                yield codec.decode((byte[]) parcel.array(0), expected.type);
            }
            case EXCUSE -> {
                BodyReader excuse = new BodyReader(parcel, Parcel.HEADER_BYTES);
                throw new Mistake(excuse.readInt(), excuse.readString());
            }
            case BUNDLE -> throw ObjectException.noObject(sender);
        };
    }
}
