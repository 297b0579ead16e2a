package dev.verba.engine.onesided;

import dev.verba.datatype.Operator;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.memory.NativeMemory;
import java.util.List;

/**
 * What opens a request to a target. A target type with gaps follows in a message of its own, and so do operands that
 * are too long to stand right behind the header.
 *
 * <pre>
 * | kind | permit | operator | element | form bytes: 4 | offset: 8 | count: 8 | data bytes: 8 | operands … |
 * </pre>
 */
record Header(long address) {
    static final int BYTES = 32;
    static final int MAX_INLINE_BYTES = 4096 - BYTES;

    private static final int KIND = 0;
    private static final int PERMIT = 1;
    private static final int OPERATOR = 2;
    private static final int ELEMENT = 3;
    private static final int FORM_BYTES = 4;
    private static final int OFFSET = 8;
    private static final int COUNT = 16;
    private static final int DATA_BYTES = 24;

    /** A flag beside the permit. */
    private static final int CONFIRM = 1 << 6;

    private static final List<RequestKind> KINDS = List.of(RequestKind.values());
    private static final List<Permit> PERMITS = List.of(Permit.values());
    private static final List<Operator> OPERATORS = List.of(Operator.values());
    private static final List<Primitive> ELEMENTS = List.of(Primitive.values());

    static void write(long address, Access access, int formBytes, boolean confirm) {
        NativeMemory.putByte(address + KIND, (byte) access.kind.ordinal());
        NativeMemory.putByte(address + PERMIT, (byte) (access.permit.ordinal() | (confirm ? CONFIRM : 0)));
        NativeMemory.putByte(address + OPERATOR, (byte) access.operator.ordinal());
        NativeMemory.putByte(address + ELEMENT, (byte) access.element.ordinal());
        NativeMemory.putInt(address + FORM_BYTES, formBytes);
        NativeMemory.putLong(address + OFFSET, access.offset);
        NativeMemory.putLong(address + COUNT, access.count);
        NativeMemory.putLong(address + DATA_BYTES, access.bytes);
    }

    RequestKind kind() {
        return KINDS.get(NativeMemory.getByte(address + KIND));
    }

    Permit permit() {
        return PERMITS.get(NativeMemory.getByte(address + PERMIT) & ~CONFIRM);
    }

    /** {@return whether a short put or accumulate is also to be answered as a flush is} */
    boolean wantsConfirming() {
        return (NativeMemory.getByte(address + PERMIT) & CONFIRM) != 0;
    }

    Operator operator() {
        return OPERATORS.get(NativeMemory.getByte(address + OPERATOR));
    }

    Primitive element() {
        return ELEMENTS.get(NativeMemory.getByte(address + ELEMENT));
    }

    /** {@return the length of the target type's wire form, or 0 for plain bytes} */
    int formBytes() {
        return NativeMemory.getInt(address + FORM_BYTES);
    }

    long offset() {
        return NativeMemory.getLong(address + OFFSET);
    }

    long count() {
        return NativeMemory.getLong(address + COUNT);
    }

    long dataBytes() {
        return NativeMemory.getLong(address + DATA_BYTES);
    }

    long operands() {
        return address + BYTES;
    }
}
