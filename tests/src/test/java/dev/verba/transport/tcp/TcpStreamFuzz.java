package dev.verba.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Any stream gives the same frames and writes however it is cut, or the same fault, and touches only registered memory.
 * The input is records of seven bytes: kind, length (2), key, offset (2), and how many bytes to leave out.
 */
public final class TcpStreamFuzz implements FrameSink {
    private static final int RECORD_BYTES = 7;
    private static final int MAX_RECORDS = 12;
    private static final int GUARD_BYTES = 4096;
    private static final int RANGE_BYTES = 20_000;
    private static final MemorySegment MEMORY = Arena.global().allocate(RANGE_BYTES + 2 * GUARD_BYTES);

    private final List<Object> seen = new ArrayList<>();

    private TcpStreamFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        int pieceBytes = input.length == 0 ? 1 : 61 + 37 * Byte.toUnsignedInt(input[input.length - 1]);
        for (byte[] stream : List.of(input, records(ByteBuffer.wrap(input)))) {
            assertEquals(new TcpStreamFuzz().receive(stream, 1 << 20), new TcpStreamFuzz().receive(stream, pieceBytes));
        }
    }

    private static byte[] records(ByteBuffer input) {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        for (int count = 0; count < MAX_RECORDS && input.remaining() >= RECORD_BYTES; count++) {
            int kind = input.get() & 3;
            int bytes = input.getShort();
            int headerBytes = kind == Wire.WRITE ? Wire.WRITE_HEADER_BYTES : Wire.FRAME_HEADER_BYTES;
            byte[] record = new byte[Wire.WRITE_HEADER_BYTES + Math.max(bytes, 0)];
            Arrays.fill(record, (byte) (count + 1));
            ByteBuffer.wrap(record)
                    .order(ByteOrder.nativeOrder())
                    .putInt(kind)
                    .putInt(bytes)
                    .putLong(input.get() & 3)
                    .putLong(MEMORY.address() + GUARD_BYTES + input.getShort());
            stream.write(record, 0, Math.max(0, headerBytes + Math.max(bytes, 0) - Math.max(0, input.get())));
        }
        return stream.toByteArray();
    }

    private List<Object> receive(byte[] stream, int pieceBytes) {
        Diagnostics diagnostics = new Diagnostics(0, System.err::println);
        TcpCounters counters = new TcpCounters(diagnostics);
        RegisteredRanges ranges = new RegisteredRanges();
        ranges.register(MEMORY.fill((byte) 0).address() + GUARD_BYTES, RANGE_BYTES, true);
        ranges.register(MEMORY.address(), GUARD_BYTES, false);
        try (BufferPool pool = new BufferPool(diagnostics)) {
            Receiver receiver = new Receiver(1, pool, ranges, counters);
            for (int at = 0, count; at < stream.length; at += count) {
                var destination = receiver.destination(); // Packaging changes its type's name.
                count = Math.min(Math.min(pieceBytes, stream.length - at), destination.writableBytes());
                assertTrue(count > 0, "the receiver takes no more");
                destination.writeBytes(stream, at, count);
                receiver.deliver(this);
            }
        } catch (LinkFault fault) {
            seen.add(fault.getMessage());
        }
        assertArrayEquals(new byte[GUARD_BYTES], MEMORY.asSlice(0, GUARD_BYTES).toArray(JAVA_BYTE));
        assertArrayEquals(
                new byte[GUARD_BYTES], MEMORY.asSlice(GUARD_BYTES + RANGE_BYTES).toArray(JAVA_BYTE));
        seen.add(ByteBuffer.wrap(MEMORY.toArray(JAVA_BYTE)));
        return seen;
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        seen.add(ByteBuffer.wrap(NativeMemory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE)));
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        throw new AssertionError(failure);
    }
}
