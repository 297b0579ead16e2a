package dev.verba.engine.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.External32;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;
import dev.verba.datatype.ValueRuns;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A representation that the program defines. Whatever its functions throw becomes a {@link Mistake}, so that the
 * operation ends in step with the other ranks. It is used only inside the engine's lock.
 */
public final class UserRepresentation extends Representation {
    /** The most that a conversion is given or asked for at once, and so the most that a value can take. */
    static final int PIECE_BYTES = 64 << 10;

    @FunctionalInterface
    public interface Conversion {
        void convert(Primitive type, int count, ByteBuffer from, ByteBuffer to) throws Exception;
    }

    private final String name;
    private final @Nullable Conversion read;
    private final @Nullable Conversion write;
    private final ToIntFunction<Primitive> fileExtent;

    /** Each is asked for once, so that a view and its data cannot disagree. */
    private final Map<Primitive, Integer> sizes = new EnumMap<>(Primitive.class);

    /** A conversion that is null copies the bytes. */
    public UserRepresentation(
            String name, @Nullable Conversion read, @Nullable Conversion write, ToIntFunction<Primitive> fileExtent) {
        this.name = name;
        this.read = read;
        this.write = write;
        this.fileExtent = fileExtent;
    }

    @Override
    long id() {
        return UUID.nameUUIDFromBytes(name.toLowerCase(Locale.ROOT).getBytes(UTF_8))
                .getLeastSignificantBits();
    }

    @Override
    Type counterpart(Type type) {
        return External32.counterpart(
                type,
                predefined -> ValueRuns.partsOf(Objects.requireNonNull(predefined.base())).stream()
                        .mapToLong(this::bytesOf)
                        .sum());
    }

    @Override
    Converter converter(Cursor cursor, Type type, boolean writing) {
        long items = cursor.length() / type.size();
        long itemBytes = counterpart(type).size();
        if (items > ViewLayout.MAX_OFFSET / itemBytes) {
            throw new Mistake(
                    ErrorClass.COUNT,
                    items + " items of " + itemBytes + " bytes in \"" + name + "\" pass 2^62 bytes. Check the count.");
        }
        return new UserConverter(this, cursor, new ValueRuns(type, items), items * itemBytes);
    }

    /** {@return the bytes of one value in the file} */
    int bytesOf(Primitive type) {
        return sizes.computeIfAbsent(type, this::askBytesOf);
    }

    private int askBytesOf(Primitive type) {
        int bytes;
        try {
            bytes = fileExtent.applyAsInt(type);
        } catch (Throwable thrown) {
            throw failure("extent function", type, "threw " + thrown, thrown);
        }
        if (bytes < 1 || bytes > PIECE_BYTES) {
            String remedy = ". Give 1 to " + PIECE_BYTES + " bytes, or use only types that the representation has";
            throw failure("extent function", type, "gave " + bytes + remedy, null);
        }
        return bytes;
    }

    /** Fills one array from the other. They are on the heap, so a function that keeps its buffers does no harm. */
    void convert(boolean writing, Primitive type, byte[] inMemory, byte[] inFile) {
        ByteBuffer memory = ByteBuffer.wrap(inMemory).order(ByteOrder.nativeOrder());
        ByteBuffer file = ByteBuffer.wrap(inFile);
        ByteBuffer from = writing ? memory : file;
        ByteBuffer to = writing ? file : memory;
        Conversion conversion = writing ? write : read;
        String function = writing ? "write conversion" : "read conversion";
        if (conversion != null) {
            try {
                conversion.convert(type, inMemory.length / type.size(), from, to);
            } catch (Throwable thrown) {
                throw failure(function, type, "threw " + thrown, thrown);
            }
        } else if (inMemory.length == inFile.length) {
            to.put(from);
        } else {
            String both = type.size() + " bytes in memory and " + bytesOf(type) + " in the file";
            throw failure(function, type, "is null, but a value has " + both + ". Register a conversion", null);
        }
    }

    private Mistake failure(String function, Primitive type, String what, @Nullable Throwable cause) {
        return new Mistake(
                ErrorClass.CONVERSION,
                "For MPI." + type + ", the " + function + " of \"" + name + "\" " + what + ".",
                cause);
    }
}
