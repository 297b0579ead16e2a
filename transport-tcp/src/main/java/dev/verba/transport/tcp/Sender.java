package dev.verba.transport.tcp;

import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import org.jspecify.annotations.Nullable;

/**
 * Writes one link's stream. The channel has one batch at a time: a buffer of frames, a part of a direct write, or both.
 * While the socket is too full to take that, further frames gather in a second buffer.
 */
final class Sender {
    /** Frames wait behind no more of a direct write than this. */
    private static final int WRITE_PART_BYTES = 4 << 20;

    private final PeerChannel channel;
    private final BufferPool pool;
    private final TcpCounters counters;
    private @Nullable Buffer gathering;
    private @Nullable Buffer inFlight;
    private int claimedBytes;
    private @Nullable Write write;

    /** A direct write, of which the channel has been given the first {@code sentBytes}. */
    static final class Write {
        private final RegisteredRanges.Range source;
        private final long address;
        private final long rkey;
        private final long peerAddress;
        private final long bytes;
        private final DirectAccess.Completion done;
        private long sentBytes;

        Write(
                RegisteredRanges.Range source,
                long address,
                long rkey,
                long peerAddress,
                long bytes,
                DirectAccess.Completion done) {
            this.source = source;
            this.address = address;
            this.rkey = rkey;
            this.peerAddress = peerAddress;
            this.bytes = bytes;
            this.done = done;
        }
    }

    Sender(PeerChannel channel, BufferPool pool, TcpCounters counters) {
        this.channel = channel;
        this.pool = pool;
        this.counters = counters;
    }

    long claim(int bytes) {
        claimedBytes = Wire.FRAME_HEADER_BYTES + bytes;
        if (gathering != null && gathering.view().writableBytes() < neededBytes()) {
            return Link.FULL;
        }
        // Only a commit takes the buffer, so an abandoned frame holds nothing.
        long header = (gathering == null ? pool.peek(neededBytes()) : gathering).writeAddress();
        Wire.putFrameHeader(header, bytes);
        return header + Wire.FRAME_HEADER_BYTES;
    }

    /** Room is always left for the header of a direct write. */
    private int neededBytes() {
        return claimedBytes + Wire.WRITE_HEADER_BYTES;
    }

    int claimedBytes() {
        return claimedBytes;
    }

    void commit(boolean marked) {
        Buffer batch = gathering == null ? pool.take(neededBytes()) : gathering;
        gathering = batch;
        if (marked) {
            Wire.markFrame(batch.writeAddress());
        }
        batch.advanceWriter(claimedBytes);
        counters.framesSent.increment();
        counters.frameBytesSent.add(claimedBytes - Wire.FRAME_HEADER_BYTES);
        if (inFlight == null) {
            sendBatch();
        }
    }

    boolean isWriting() {
        return write != null;
    }

    void start(Write next) {
        write = next;
        counters.writes.increment();
        counters.writtenBytes.add(next.bytes);
        if (inFlight == null && hasPartToSend()) {
            sendBatch();
        }
    }

    boolean isIdle() {
        return inFlight == null && gathering == null && write == null;
    }

    /** Call before anything that may write to the socket on a later poll. */
    void checkSource() throws LinkFault {
        if (write != null && !write.source.isUsable()) {
            throw new LinkFault("memory was freed while a message was being sent from it");
        }
    }

    /** {@return the work done in passing on what is unsent} */
    int advance(boolean retryFlush) {
        int work = 0;
        if (inFlight != null) {
            if (retryFlush) {
                channel.retryFlush();
            }
            if (reclaim() || channel.hasProgressed()) {
                work++;
            }
        }
        if (inFlight == null && (gathering != null || hasPartToSend())) {
            sendBatch();
            work++;
        }
        if (inFlight == null && write != null && !hasPartToSend()) {
            DirectAccess.Completion done = write.done;
            write = null;
            done.transferred();
            work++;
        }
        return work;
    }

    private boolean hasPartToSend() {
        return write != null && write.sentBytes < write.bytes && write.source.isUsable();
    }

    private void sendBatch() {
        Buffer batch = gathering == null ? pool.take(Wire.WRITE_HEADER_BYTES) : gathering;
        gathering = null;
        inFlight = batch;
        if (write != null && hasPartToSend()) {
            int bytes = (int) Math.min(WRITE_PART_BYTES, write.bytes - write.sentBytes);
            Wire.putWriteHeader(batch.writeAddress(), bytes, write.rkey, write.peerAddress + write.sentBytes);
            batch.advanceWriter(Wire.WRITE_HEADER_BYTES);
            channel.lend(batch.view());
            channel.lend(
                    Buffer.over(write.address + write.sentBytes, bytes).view().writerIndex(bytes));
            write.sentBytes += bytes;
        } else if (channel.writeAtOnce(batch.view())) {
            reclaim();
            return;
        } else {
            channel.lend(batch.view());
        }
        channel.flushNow();
        reclaim();
    }

    private boolean reclaim() {
        if (inFlight == null || !channel.isDrained()) {
            return false;
        }
        pool.giveBack(inFlight);
        inFlight = null;
        return true;
    }
}
