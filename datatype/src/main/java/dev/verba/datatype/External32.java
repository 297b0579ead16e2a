package dev.verba.datatype;

import java.lang.foreign.Arena;
import java.util.IdentityHashMap;
import java.util.function.ToLongFunction;

/** The portable representation: big-endian, without padding, and with sizes that the standard fixes. */
public final class External32 {
    private static final int PIECE_BYTES = 16 << 10;

    private External32() {}

    /** {@return the bytes of one item's data in external32} It is never more than the native size. */
    public static long size(Type type) {
        return type.signature().toExternal(type.size());
    }

    /**
     * {@return how the type lies in an external32 file, as a type made of bytes} Sizes, and displacements that count
     * items, follow the external32 sizes. Displacements and bounds given in bytes stay, and no struct is padded.
     */
    public static Type counterpart(Type type) {
        return counterpart(type, External32::size);
    }

    /** {@return the same for a representation that gives the predefined types other sizes} */
    public static Type counterpart(Type type, ToLongFunction<Type> predefinedBytes) {
        return counterpart(type, predefinedBytes, new IdentityHashMap<>());
    }

    private static Type counterpart(
            Type type, ToLongFunction<Type> predefinedBytes, IdentityHashMap<Type, Type> known) {
        Type result = known.get(type);
        if (result == null) {
            if (type.predefinedTree() != null) {
                result = Type.opaque(predefinedBytes.applyAsLong(type));
            } else {
                Recipe recipe = type.recipe().copy();
                Type[] types = recipe.types();
                for (int i = 0; i < types.length; i++) {
                    types[i] = counterpart(types[i], predefinedBytes, known);
                }
                result = recipe.build();
            }
            known.put(type, result);
        }
        return result;
    }

    /** Converts all of the data into the target's next bytes. If a value does not fit, it throws and writes nothing. */
    public static void pack(Cursor data, Type type, Cursor target) {
        External32Converter converter = new External32Converter(data, type);
        converter.requireFit();
        try (Arena arena = Arena.ofConfined()) {
            long piece =
                    arena.allocate(Math.min(PIECE_BYTES, converter.length())).address();
            while (converter.remaining() > 0) {
                long bytes = Math.min(PIECE_BYTES, converter.remaining());
                converter.pack(piece, bytes);
                target.unpack(piece, bytes);
            }
        }
    }

    /** Fills all of the data from the source's next bytes. */
    public static void unpack(Cursor source, Cursor data, Type type) {
        External32Converter converter = new External32Converter(data, type);
        try (Arena arena = Arena.ofConfined()) {
            long piece =
                    arena.allocate(Math.min(PIECE_BYTES, converter.length())).address();
            while (converter.remaining() > 0) {
                long bytes = Math.min(PIECE_BYTES, converter.remaining());
                source.pack(piece, bytes);
                converter.unpack(piece, bytes);
            }
        }
    }
}
