package dev.verba.datatype;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One period of the endless sequence of encodings in a type's packed stream. Displacements and repeats leave no trace in
 * it, so only structs and pairs have parts. Immutable.
 */
final class ElementSignature {
    private static final ElementSignature[] UNIFORM =
            Arrays.stream(Encoding.values()).map(ElementSignature::new).toArray(ElementSignature[]::new);

    /** Null if there are parts. */
    private final @Nullable Encoding encoding;

    private final ElementSignature[] parts;
    // Where each part starts, and then the period.
    private final long[] nativeStarts;
    private final long[] externalStarts;

    private ElementSignature(Encoding encoding) {
        this.encoding = encoding;
        parts = new ElementSignature[0];
        nativeStarts = new long[] {encoding.nativeBytes};
        externalStarts = new long[] {encoding.externalBytes};
    }

    private ElementSignature(ElementSignature[] parts, long[] nativeStarts) {
        this.encoding = null;
        this.parts = parts;
        this.nativeStarts = nativeStarts;
        externalStarts = new long[nativeStarts.length];
        for (int i = 0; i < parts.length; i++) {
            long periods = (nativeStarts[i + 1] - nativeStarts[i]) / parts[i].nativePeriod();
            externalStarts[i + 1] = externalStarts[i] + periods * parts[i].externalPeriod();
        }
    }

    private static ElementSignature of(Encoding encoding) {
        return UNIFORM[encoding.ordinal()];
    }

    static ElementSignature of(Primitive primitive) {
        if (!primitive.isPair() || primitive.encoding == Encoding.BITS_32) {
            return of(primitive.encoding);
        }
        return new ElementSignature(
                new ElementSignature[] {of(primitive.encoding), of(Encoding.BITS_32)},
                new long[] {0, primitive.valueBytes(), primitive.size()});
    }

    static ElementSignature of(StructMembers members) {
        if (members.types.length == 1) {
            return members.types[0].signature();
        }
        ElementSignature[] parts = new ElementSignature[members.blocks()];
        long[] starts = new long[parts.length + 1];
        int count = 0;
        for (int i = 0; i < parts.length; i++) {
            long bytes = members.length(i) * members.type(i).size();
            if (bytes > 0) {
                ElementSignature part = members.type(i).signature();
                if (count == 0 || !parts[count - 1].equals(part)) {
                    parts[count++] = part;
                    starts[count] = starts[count - 1];
                }
                starts[count] += bytes;
            }
        }
        return switch (count) {
            case 0 -> of(Encoding.BITS_8);
            case 1 -> parts[0];
            default -> new ElementSignature(Arrays.copyOf(parts, count), Arrays.copyOf(starts, count + 1));
        };
    }

    private long nativePeriod() {
        return nativeStarts[parts.length];
    }

    private long externalPeriod() {
        return externalStarts[parts.length];
    }

    /** {@return whether some values have less room in external32 than in memory} */
    boolean narrows() {
        return externalPeriod() < nativePeriod();
    }

    /** {@return the external32 bytes of the whole values in so many native ones} */
    long toExternal(long nativeBytes) {
        long whole = nativeBytes / nativePeriod() * externalPeriod();
        long rest = nativeBytes % nativePeriod();
        if (rest == 0 || encoding != null) {
            return whole;
        }
        int i = partAt(nativeStarts, rest);
        return whole + externalStarts[i] + parts[i].toExternal(rest - nativeStarts[i]);
    }

    /** {@return the native bytes of the whole values in so many external32 ones} */
    long toNative(long externalBytes) {
        long whole = Math.multiplyExact(externalBytes / externalPeriod(), nativePeriod());
        long rest = externalBytes % externalPeriod();
        if (rest == 0 || encoding != null) {
            return whole;
        }
        int i = partAt(externalStarts, rest);
        return Math.addExact(whole, nativeStarts[i] + parts[i].toNative(rest - externalStarts[i]));
    }

    /** {@return the encoding of the value at that native position} */
    Encoding encodingAt(long position) {
        if (encoding != null) {
            return encoding;
        }
        long rest = position % nativePeriod();
        int i = partAt(nativeStarts, rest);
        return parts[i].encodingAt(rest - nativeStarts[i]);
    }

    /** {@return how many native bytes from that position on are known to share its encoding} */
    long runFrom(long position) {
        if (encoding != null) {
            return Long.MAX_VALUE;
        }
        long rest = position % nativePeriod();
        int i = partAt(nativeStarts, rest);
        return Math.min(nativeStarts[i + 1] - rest, parts[i].runFrom(rest - nativeStarts[i]));
    }

    private static int partAt(long[] starts, long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }
}
