package dev.verba.transport.tcp;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.FrameSink;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Turns one link's stream into frames and direct writes. Bytes are read into a small inbox, and frames delivered from
 * there. The rest of a longer record is read straight to its place: a borrowed buffer, or the registered range.
 */
final class Receiver {
    private static final int INBOX_BYTES = 8 << 10;

    private final int peer;
    private final BufferPool pool;
    private final RegisteredRanges ranges;
    private final TcpCounters counters;
    private final MemorySegment inboxMemory = Arena.ofAuto().allocate(INBOX_BYTES, Long.BYTES);
    private final Buffer inbox = Buffer.over(inboxMemory.address(), INBOX_BYTES);

    /** Where the long record that is arriving goes, if there is one. */
    private @Nullable Buffer body;

    private int bodyBytes;
    private boolean sawMark;

    /** The range that holds {@link #body}, if that is a direct write. */
    private RegisteredRanges.@Nullable Range range;

    Receiver(int peer, BufferPool pool, RegisteredRanges ranges, TcpCounters counters) {
        this.peer = peer;
        this.pool = pool;
        this.ranges = ranges;
        this.counters = counters;
    }

    /** {@return where the next bytes go} A borrowed buffer may take the start of the next record too. */
    ByteBuf destination() {
        if (body == null) {
            return inbox.view();
        }
        return range == null || range.isUsable() ? body.view() : Unpooled.EMPTY_BUFFER;
    }

    /** {@return whether a marked frame has been delivered since the last call} */
    boolean takeMark() {
        boolean saw = sawMark;
        sawMark = false;
        return saw;
    }

    boolean isInLongRecord() {
        return body != null;
    }

    /** Acts on all that has been read. If the sink throws, another call goes on from the next frame. */
    void deliver(FrameSink sink) throws LinkFault {
        if (body == null) {
            deliverFrom(inbox, sink);
        }
        if (body != null && body.view().writerIndex() >= bodyBytes) {
            if (range == null) {
                deliverFrom(body, sink);
            } else {
                range = null;
                body = null;
            }
        }
    }

    void checkDestination() throws LinkFault {
        if (range != null && !range.isUsable()) {
            throw new LinkFault("memory was freed while a message was being received into it");
        }
    }

    /** Delivers the whole records in a buffer, and moves the start of the next to where that will be completed. */
    private void deliverFrom(Buffer source, FrameSink sink) throws LinkFault {
        ByteBuf unread = source.view();
        while (unread.readableBytes() >= Wire.FRAME_HEADER_BYTES) {
            long header = source.readAddress();
            int kind = Wire.kind(header);
            int bytes = Wire.bytes(header);
            if ((kind == Wire.FRAME || kind == Wire.MARKED_FRAME) && bytes > 0 && bytes <= Wire.MAX_FRAME_BYTES) {
                int recordBytes = Wire.FRAME_HEADER_BYTES + bytes;
                if (unread.readableBytes() < recordBytes) {
                    carryOver(source, recordBytes);
                    return;
                }
                unread.skipBytes(recordBytes);
                sawMark |= kind == Wire.MARKED_FRAME;
                counters.framesReceived.increment();
                sink.onFrame(peer, header + Wire.FRAME_HEADER_BYTES, bytes);
            } else if (kind != Wire.WRITE || bytes <= 0) {
                throw new LinkFault("the TCP stream is corrupt: a record of kind " + kind + " has " + bytes + " bytes");
            } else if (unread.readableBytes() < Wire.WRITE_HEADER_BYTES) {
                break;
            } else if (!receiveWrite(source, header, bytes)) {
                return;
            }
        }
        carryOver(source, 0);
    }

    /** {@return whether the whole write was in the source} */
    private boolean receiveWrite(Buffer source, long header, int bytes) throws LinkFault {
        long address = Wire.address(header);
        RegisteredRanges.Range target = ranges.allowing(Wire.key(header), address, bytes);
        if (target == null) {
            throw new LinkFault("the peer wrote " + bytes + " bytes to memory that is freed, or not registered for it");
        }
        int present =
                Math.min(bytes, source.view().skipBytes(Wire.WRITE_HEADER_BYTES).readableBytes());
        NativeMemory.copy(source.readAddress(), address, present);
        source.view().skipBytes(present);
        if (present == bytes) {
            return true;
        }
        carryOver(source, 0);
        range = target;
        bodyBytes = bytes - present;
        body = Buffer.over(address + present, bodyBytes);
        return false;
    }

    private void carryOver(Buffer source, int recordBytes) {
        long from = source.readAddress();
        int present = source.view().readableBytes();
        source.view().clear();
        Buffer borrowed = body;
        if (recordBytes <= INBOX_BYTES) {
            body = null;
        } else if (borrowed == null || borrowed.view().capacity() != BufferPool.capacityFor(recordBytes)) {
            body = pool.take(recordBytes);
        }
        bodyBytes = recordBytes;
        if (present > 0) {
            Buffer next = body == null ? inbox : body;
            NativeMemory.copy(from, next.address(), present);
            next.advanceWriter(present);
        }
        if (borrowed != null && (body == null || body.address() != borrowed.address())) {
            pool.giveBack(borrowed);
        }
    }
}
