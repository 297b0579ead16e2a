package dev.verba.engine.serial;

import org.jspecify.annotations.Nullable;

/**
 * Writes plain data, many times faster than Java's serialisation: boxes, strings, arrays, and whatever has a {@link
 * CompactForm}. Each value is a tag and what that calls for. A string, array or composite gets a number once it is complete,
 * as does a form when it is first named, and is later written as that number. So shared parts stay shared, and a cycle is
 * too deep.
 */
final class CompactWriter {
    static final byte NULL = 0;
    static final byte AGAIN = 1;
    static final byte STRING = 2;
    /** The parcel's next array. */
    static final byte ARRAY = 3;
    /** A form's number in {@link JdkForms}, the number of parts, and the parts. */
    static final byte JDK_FORM = 4;
    /** A form's name and fingerprint, the number of parts, and the parts. */
    static final byte NEW_FORM = 5;

    static final byte FORM_AGAIN = 6;
    static final byte INT = 7;
    static final byte LONG = 8;
    static final byte DOUBLE = 9;
    static final byte FLOAT = 10;
    static final byte BOOLEAN = 11;
    static final byte CHAR = 12;
    static final byte SHORT = 13;
    static final byte BYTE = 14;

    static final int MAX_DEPTH = 100;

    private static final int MAX_RESERVED = 1 << 16;

    private final ParcelBuilder out;
    private final Numbering numbers = new Numbering();

    private CompactWriter(ParcelBuilder out) {
        this.out = out;
    }

    /** {@return null if some part of the value is not plain} */
    static @Nullable Parcel write(@Nullable Object value, long sizeLimitBytes, int depthLimit)
            throws ReflectiveOperationException {
        ParcelBuilder out = new ParcelBuilder(sizeLimitBytes);
        return new CompactWriter(out).write(value, Math.min(depthLimit, MAX_DEPTH))
                ? out.build(Parcel.Format.COMPACT)
                : null;
    }

    private boolean write(@Nullable Object value, int levelsLeft) throws ReflectiveOperationException {
        if (value == null) {
            out.write(NULL);
            return true;
        }
        if (isPrimitiveArray(value)) {
            writeArray(value);
            return true;
        }
        if (writeBox(value)) {
            return true;
        }
        int number = numbers.of(value);
        if (number >= 0) {
            writeInt(AGAIN, number);
            return true;
        }
        if (value instanceof String text) {
            out.write(STRING);
            out.writeString(text);
        } else if (levelsLeft == 0 || !writeComposite(value, levelsLeft - 1)) {
            return false;
        }
        numbers.add(value);
        return true;
    }

    private static boolean isPrimitiveArray(@Nullable Object value) {
        return value != null && value.getClass().isArray() && !(value instanceof Object[]);
    }

    private void writeArray(Object array) {
        int number = numbers.addIfNew(array);
        if (number >= 0) {
            writeInt(AGAIN, number);
        } else {
            out.write(ARRAY);
            out.attach(array);
        }
    }

    private boolean writeBox(Object value) {
        // Not a pattern switch, which would spin a class at start-up.
        if (value instanceof Integer box) {
            writeInt(INT, box);
        } else if (value instanceof Double box) {
            writeLong(DOUBLE, Double.doubleToRawLongBits(box));
        } else if (value instanceof Long box) {
            writeLong(LONG, box);
        } else if (value instanceof Boolean box) {
            writeInt(BOOLEAN, box ? 1 : 0);
        } else if (value instanceof Float box) {
            writeInt(FLOAT, Float.floatToRawIntBits(box));
        } else if (value instanceof Character box) {
            writeInt(CHAR, box);
        } else if (value instanceof Short box) {
            writeInt(SHORT, box);
        } else if (value instanceof Byte box) {
            writeInt(BYTE, box);
        } else {
            return false;
        }
        return true;
    }

    private boolean writeComposite(Object value, int levelsLeft) throws ReflectiveOperationException {
        int known = JdkForms.numberOf(value.getClass());
        CompactForm form = known >= 0 ? JdkForms.form(known) : CompactForm.of(value.getClass());
        @Nullable Object[] parts = form == null ? null : form.splitter().partsOf(value);
        if (form == null || parts == null) {
            return false;
        }
        if (known >= 0) {
            out.write(JDK_FORM);
            out.write(known);
        } else {
            writeForm(form);
        }
        out.writeInt(parts.length);
        if (parts.length > 0 && isPrimitiveArray(parts[0])) {
            // Most likely the rows of a matrix, for which growing by steps would cost more than writing.
            int rows = Math.min(parts.length, MAX_RESERVED);
            numbers.reserve(rows);
            out.reserveArrays(rows);
        }
        for (Object part : parts) {
            if (part != null && isPrimitiveArray(part)) {
                writeArray(part);
            } else if (!write(part, levelsLeft)) {
                return false;
            }
        }
        return true;
    }

    private void writeForm(CompactForm form) {
        int number = numbers.of(form);
        if (number >= 0) {
            writeInt(FORM_AGAIN, number);
        } else {
            writeInt(NEW_FORM, form.fingerprint());
            out.writeString(form.name());
            numbers.add(form);
        }
    }

    private void writeInt(byte tag, int value) {
        out.write(tag);
        out.writeInt(value);
    }

    private void writeLong(byte tag, long value) {
        out.write(tag);
        out.writeLong(value);
    }
}
