package dev.verba.datatype;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.datatype.storage.Staging;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A position in the external32 form of a cursor's stream. It stops and resumes at any byte, even inside a value, and
 * needs no memory but a staging area. Between seeks it either packs or unpacks. One thread at a time.
 *
 * <p>Asking for more bytes than remain is the library's own bug, and throws {@link IndexOutOfBoundsException}.
 */
public final class External32Converter {
    private static final int WIDEST_VALUE = 16;
    /** No value grows in external32, so half of the staging area holds the converted form of the other half. */
    private static final int PIECE_BYTES = Staging.BYTES / 2;

    private final Cursor data;
    private final ElementSignature signature;
    private final long length;
    private long position;

    /** What has come of a value that is being unpacked in parts. */
    private final byte[] cutValue = new byte[WIDEST_VALUE];

    /** How far the position is inside a value, at whose start the cursor waits. */
    private int cutAt;

    /** The address of the staging area, during a call. */
    private long staging;

    /** @param data covers items of the type from the start of one; this converter moves it from now on */
    public External32Converter(Cursor data, Type type) {
        this.data = data;
        signature = type.signature();
        length = signature.toExternal(data.length());
        data.seek(0);
    }

    /** {@return the bytes of the whole stream in external32} */
    public long length() {
        return length;
    }

    /** {@return the external32 bytes passed} The cursor's position gives the native bytes of the whole values in them. */
    public long position() {
        return position;
    }

    public long remaining() {
        return length - position;
    }

    /** Goes to an external32 position between two values. */
    public void seek(long newPosition) {
        Objects.checkFromToIndex(newPosition, length, length);
        long nativePosition = signature.toNative(newPosition);
        if (signature.toExternal(nativePosition) != newPosition) {
            throw new IllegalArgumentException("Byte " + newPosition + " is inside a value");
        }
        data.seek(nativePosition);
        position = newPosition;
        cutAt = 0;
    }

    /**
     * Finds now what {@link #pack} would find on its way. It reads the data only if the type has values that narrow.
     *
     * @throws DatatypeException if a value that remains does not fit
     */
    public void requireFit() {
        long start = data.position();
        if (signature.narrows()) {
            long end = signature.toNative(length);
            try (Staging area = Staging.take()) {
                staging = area.address();
                while (data.position() < end) {
                    packPiece(staging + PIECE_BYTES, nextPiece(end));
                }
            } finally {
                data.seek(start);
            }
        }
    }

    /**
     * Converts the next external32 bytes out of the cursor, and advances.
     *
     * @throws DatatypeException if a value does not fit; only a seek can then go on
     */
    public void pack(long toAddress, long bytes) {
        move(true, toAddress, bytes);
    }

    /** Converts the next external32 bytes into the cursor, and advances. A value is stored once all of it has come. */
    public void unpack(long fromAddress, long bytes) {
        move(false, fromAddress, bytes);
    }

    private void move(boolean packing, long address, long bytes) {
        Objects.checkFromIndexSize(position, bytes, length);
        long addressOfZero = address - position;
        long end = position + bytes;
        long nativeEnd = signature.toNative(end);
        try (Staging area = Staging.take()) {
            staging = area.address();
            while (position < end) {
                long at = addressOfZero + position;
                if (cutAt > 0 || data.position() == nativeEnd) {
                    position += moveInsideValue(packing, at, end - position);
                } else {
                    long piece = nextPiece(nativeEnd);
                    position += packing ? packPiece(at, piece) : unpackPiece(at, piece);
                }
            }
        }
    }

    /** {@return the native bytes of as many whole values as can be staged} */
    private long nextPiece(long nativeEnd) {
        long start = data.position();
        return nativeEnd - start <= PIECE_BYTES
                ? nativeEnd - start
                : signature.toNative(signature.toExternal(start + PIECE_BYTES)) - start;
    }

    private int moveInsideValue(boolean packing, long address, long most) {
        long start = data.position();
        Encoding encoding = signature.encodingAt(start);
        int bytes = (int) Math.min(most, encoding.externalBytes - cutAt);
        long scratch = staging + PIECE_BYTES;
        if (packing) {
            packPiece(scratch, encoding.nativeBytes);
            MemorySegment.copy(ALL, scratch + cutAt, ALL, address, bytes);
        } else {
            MemorySegment.copy(ALL, JAVA_BYTE, address, cutValue, cutAt, bytes);
        }
        cutAt = (cutAt + bytes) % encoding.externalBytes;
        if (cutAt > 0) {
            data.seek(start);
        } else if (!packing) {
            MemorySegment.copy(cutValue, 0, ALL, JAVA_BYTE, scratch, encoding.externalBytes);
            unpackPiece(scratch, encoding.nativeBytes);
        }
        return bytes;
    }

    private long packPiece(long to, long nativeBytes) {
        long start = data.position();
        data.pack(staging, nativeBytes);
        return convert(true, start, staging, nativeBytes, to);
    }

    private long unpackPiece(long from, long nativeBytes) {
        long externalBytes = convert(false, data.position(), staging, nativeBytes, from);
        data.unpack(staging, nativeBytes);
        return externalBytes;
    }

    /** {@return the external32 bytes written or read} */
    private long convert(boolean packing, long start, long staged, long nativeBytes, long external) {
        long externalDone = 0;
        for (long done = 0; done < nativeBytes; ) {
            Encoding encoding = signature.encodingAt(start + done);
            long count = Math.min(nativeBytes - done, signature.runFrom(start + done)) / encoding.nativeBytes;
            if (packing) {
                Conversions.toExternal(encoding, staged + done, external + externalDone, count, start + done);
            } else {
                Conversions.toNative(encoding, external + externalDone, staged + done, count);
            }
            done += count * encoding.nativeBytes;
            externalDone += count * encoding.externalBytes;
        }
        return externalDone;
    }
}
