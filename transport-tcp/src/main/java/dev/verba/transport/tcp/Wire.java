package dev.verba.transport.tcp;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.LinkLimits;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;

/**
 * The records of a link's stream, each a header and then its bytes. They are in native byte order, like the frames.
 *
 * <pre>
 * frame   FRAME (4)  bytes (4)                                       the frame
 * write   WRITE (4)  bytes (4)  key (8)  address (8)  padding (296)  part of a direct write
 * </pre>
 *
 * <p>On AMD processors the kernel's copy runs at a third of its speed when its target lies a few bytes after its source,
 * modulo the page size. Large user buffers start near a page boundary, and so does an idle socket's buffer; the padding
 * moves the two apart.
 */
final class Wire {
    static final int FRAME = 1;
    static final int WRITE = 2;

    /** A frame behind which the sender's kernel may be holding others. See {@link Coalescing}. */
    static final int MARKED_FRAME = 3;

    /** No rank sends more in a frame, whatever its parameters. */
    static final int MAX_PAYLOAD_BYTES = 4 << 20;

    static final int MAX_FRAME_BYTES = MAX_PAYLOAD_BYTES + LinkLimits.HEADER_BYTES;

    private static final StructLayout HEADER = MemoryLayout.structLayout(
            JAVA_INT.withName("kind"),
            JAVA_INT.withName("bytes"),
            JAVA_LONG.withName("key"),
            JAVA_LONG.withName("address"),
            MemoryLayout.paddingLayout(296));
    private static final long KIND = HEADER.byteOffset(groupElement("kind"));
    private static final long BYTES = HEADER.byteOffset(groupElement("bytes"));
    private static final long KEY = HEADER.byteOffset(groupElement("key"));
    private static final long ADDRESS = HEADER.byteOffset(groupElement("address"));

    static final int FRAME_HEADER_BYTES = (int) KEY;
    static final int WRITE_HEADER_BYTES = (int) HEADER.byteSize();

    private Wire() {}

    static void putFrameHeader(long header, int bytes) {
        NativeMemory.putInt(header + KIND, FRAME);
        NativeMemory.putInt(header + BYTES, bytes);
    }

    static void markFrame(long header) {
        NativeMemory.putInt(header + KIND, MARKED_FRAME);
    }

    static void putWriteHeader(long header, int bytes, long key, long address) {
        NativeMemory.putInt(header + KIND, WRITE);
        NativeMemory.putInt(header + BYTES, bytes);
        NativeMemory.putLong(header + KEY, key);
        NativeMemory.putLong(header + ADDRESS, address);
    }

    static int kind(long header) {
        return NativeMemory.getInt(header + KIND);
    }

    static int bytes(long header) {
        return NativeMemory.getInt(header + BYTES);
    }

    static long key(long header) {
        return NativeMemory.getLong(header + KEY);
    }

    static long address(long header) {
        return NativeMemory.getLong(header + ADDRESS);
    }
}
