package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Runs;
import dev.verba.datatype.Type;
import dev.verba.datatype.WireForm;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file that a rank sees: copies of the filetype, one after another from the displacement. A
 * <i>position</i> counts the visible bytes, and an <i>offset</i> all the bytes of the file.
 */
public final class ViewLayout {
    /** Leaves room to add a window, or a round of them, to any offset. */
    static final long MAX_OFFSET = 1L << 62;

    private static final byte[] NO_FORM = {};

    final long displacement;
    final long etypeBytes;
    final Representation representation;

    private final Type filetype;
    private final Plan plan;
    private byte @Nullable [] form;

    private ViewLayout(long displacement, long etypeBytes, Type filetype, Representation representation) {
        this.displacement = displacement;
        this.etypeBytes = etypeBytes;
        this.filetype = filetype;
        this.plan = filetype.compile();
        this.representation = representation;
    }

    static ViewLayout ofBytes() {
        return new ViewLayout(0, 1, Type.of(Primitive.BYTE), new NativeRepresentation());
    }

    public static ViewLayout of(long displacement, Type etype, Type filetype, Representation representation) {
        Type stored = representation.counterpart(filetype);
        long etypeBytes = representation.counterpart(etype).size();
        if (displacement < 0 || displacement > MAX_OFFSET) {
            throw new Mistake(ErrorClass.ARG, "The displacement is " + displacement + " bytes. Use 0 to 2^62.");
        }
        if (etypeBytes == 0) {
            throw new Mistake(ErrorClass.TYPE, "The etype, " + etype + ", has no data. Use one that has.");
        }
        if (stored.size() % etypeBytes != 0) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The filetype has " + stored.size() + " bytes of data, which is no multiple of the etype's "
                            + etypeBytes + ". Build the filetype from the etype.");
        }
        if (stored.size() > 0 && (stored.extent() <= 0 || stored.trueLowerBound() < -displacement)) {
            throw new Mistake(
                    ErrorClass.TYPE,
                    "The filetype has the extent " + stored.extent() + " and its data starts at byte "
                            + stored.trueLowerBound() + ". It must move forwards, and not reach before the file.");
        }
        return new ViewLayout(displacement, etypeBytes, stored, representation);
    }

    /** {@return another rank's view, from its {@link #form}} */
    static ViewLayout decode(long displacement, byte[] form) {
        return new ViewLayout(displacement, 1, WireForm.decode(form), new NativeRepresentation());
    }

    ViewLayout at(long newDisplacement) {
        return new ViewLayout(newDisplacement, etypeBytes, filetype, representation);
    }

    /** {@return the filetype for another rank, or no bytes if it is too intricate to send} */
    byte[] form() {
        if (form == null) {
            try {
                form = WireForm.encode(filetype);
            } catch (DatatypeException e) {
                form = NO_FORM;
            }
        }
        return form;
    }

    /** {@return the bytes from one item of the type to the next in the file} */
    public long extentOf(Type type) {
        return representation.counterpart(type).extent();
    }

    boolean isEmpty() {
        return plan.size() == 0;
    }

    /** {@return the position so many etypes from another} */
    long advance(long position, long etypes) {
        if (etypes < -(position / etypeBytes) || etypes > (MAX_OFFSET - position) / etypeBytes) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The offset is " + etypes + (position == 0 ? "" : " from " + position / etypeBytes)
                            + ", in etypes of " + etypeBytes + " bytes. It must lead to a byte from 0 to 2^62.");
        }
        return position + etypes * etypeBytes;
    }

    /** {@return these bytes of the view, which must lie at offsets that a file can have} */
    Stretch stretch(long position, long bytes) {
        if (bytes > 0 && !isEmpty()) {
            boolean fits = position >= 0 && bytes <= MAX_OFFSET - position;
            if (fits) {
                long room = MAX_OFFSET - displacement - filetype.trueExtent();
                fits = filetype.trueLowerBound() <= room
                        && (position + bytes - 1) / plan.size() <= (room - filetype.trueLowerBound()) / plan.extent();
            }
            if (!fits) {
                throw new Mistake(
                        ErrorClass.ARG,
                        bytes + " bytes from byte " + position + " of the view would lie past byte 2^62 of the file."
                                + " Check the offset, which counts etypes, and the filetype's extent.");
            }
        }
        return new Stretch(this, position, isEmpty() ? position : position + bytes);
    }

    long offsetOf(long position) {
        return displacement + plan.offsetOf(position);
    }

    /** {@return the offset of a position that the user has given} */
    long checkedOffsetOf(long position) {
        return isEmpty() ? displacement : stretch(position, 1).firstOffset();
    }

    /** {@return the position of the first whole etype at or past the end of a file of this size} */
    long endOf(long fileBytes) {
        if (isEmpty()) {
            return 0;
        }
        long past = fileBytes - displacement - filetype.trueLowerBound();
        long items = past <= 0 ? 0 : Math.ceilDiv(past, plan.extent());
        long position =
                new Stretch(this, 0, Math.min(items, MAX_OFFSET / plan.size()) * plan.size()).positionAt(fileBytes);
        return Math.ceilDiv(position, etypeBytes) * etypeBytes;
    }

    boolean isAscending(long start, long end) {
        return plan.isAscending(start, end - start);
    }

    /** The offsets of the runs leave out the displacement. */
    Runs runs(long start, long end) {
        return new Runs(plan, start, end - start);
    }

    /** Opens a cursor on positions in a copy of the file, whose byte 0 would be at the address. */
    void open(Cursor cursor, long addressOfZero, long start, long end) {
        cursor.openNative(addressOfZero + displacement, plan, start, end - start);
    }
}
