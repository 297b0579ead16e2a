package dev.verba.tools.check;

import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.regex.Pattern;
import mpi.tool.Communication;
import mpi.tool.Footprint;
import mpi.tool.Inspector;
import mpi.tool.Transfer;
import mpi.tool.TypeSignature;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a call is certain to use until it completes.
 *
 * @param read null if the call has no request, or also writes there
 */
record CallBuffers(@Nullable Footprint read, @Nullable Footprint written) {
    static final CallBuffers NONE = new CallBuffers(null, null);

    /** Their blocks have displacements, or some may go unused. */
    private static final Pattern IRREGULAR = Pattern.compile("(?i)(gatherv|scatterv|alltoall[vw]|neighbor|exscan)");

    static CallBuffers of(CallLocation site, Communication what, Inspector inspector) {
        Transfer sent = what.sent();
        Transfer received = what.received();
        boolean collective = what.kind() == Communication.Kind.COLLECTIVE;
        boolean inPlace = collective && sent != null && received != null && isSameBuffer(sent, received);
        boolean plain = collective
                ? (sent != null || received != null)
                        && !IRREGULAR.matcher(site.operation()).find()
                : what.kind() == Communication.Kind.MESSAGE || what.kind() == Communication.Kind.FILE;
        if (!plain || (inPlace && what.op() == null)) {
            return NONE;
        }
        Footprint written = footprint(received, inspector);
        Footprint read = inPlace || what.form() == Communication.Form.BLOCKING ? null : footprint(sent, inspector);
        return new CallBuffers(read != null && written != null && read.overlaps(written) ? null : read, written);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSameBuffer(Transfer one, Transfer other) {
        return one.buffer() == other.buffer() || one.buffer() == null;
    }

    private static @Nullable Footprint footprint(@Nullable Transfer data, Inspector inspector) {
        return data == null || data.bytes() == 0 ? null : inspector.footprintOf(data);
    }

    /** Warns if the buffer's elements are not of the datatype's kind. A {@code ByteBuffer} may hold anything. */
    static void checkElements(CallLocation site, @Nullable Transfer data, Inspector inspector, Findings findings) {
        Object buffer = data == null || data.bytes() == 0 ? null : data.buffer();
        if (data == null || buffer == null) {
            return;
        }
        Class<?> held = elementsOf(buffer);
        TypeSignature type = held == null || !held.isPrimitive() ? null : inspector.signatureOf(data.type());
        Class<?> meant = type == null ? null : type.elementType();
        if (type != null && meant != null && meant != held) {
            String given = buffer.getClass().isArray() ? "an array of " : "a buffer of ";
            findings.warn(site + " is given " + given + held + ", but its datatype has " + type.describe(1)
                    + " in each item. The bytes are not converted; use " + given + meant + ", or another datatype.");
        }
    }

    private static @Nullable Class<?> elementsOf(Object buffer) {
        return switch (buffer) {
            case DoubleBuffer _ -> double.class;
            case FloatBuffer _ -> float.class;
            case LongBuffer _ -> long.class;
            case IntBuffer _ -> int.class;
            case ShortBuffer _ -> short.class;
            case CharBuffer _ -> char.class;
            default -> buffer.getClass().componentType();
        };
    }
}
