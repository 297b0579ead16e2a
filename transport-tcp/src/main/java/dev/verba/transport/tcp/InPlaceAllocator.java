package dev.verba.transport.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelConfig;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;

/** Has Netty read once, straight into wherever a {@link Receiver} wants the next bytes. */
final class InPlaceAllocator implements RecvByteBufAllocator, RecvByteBufAllocator.ExtendedHandle {
    private final Receiver receiver;
    private int attemptedBytes;
    private int lastBytes;

    InPlaceAllocator(Receiver receiver) {
        this.receiver = receiver;
    }

    @Override
    public ExtendedHandle newHandle() {
        return this;
    }

    @Override
    public ByteBuf allocate(ByteBufAllocator unused) {
        return receiver.destination().retain();
    }

    @Override
    public int guess() {
        return receiver.destination().writableBytes();
    }

    @Override
    public void attemptedBytesRead(int bytes) {
        attemptedBytes = bytes;
    }

    @Override
    public int attemptedBytesRead() {
        return attemptedBytes;
    }

    @Override
    public void lastBytesRead(int bytes) {
        lastBytes = bytes;
    }

    @Override
    public int lastBytesRead() {
        return lastBytes;
    }

    @Override
    public boolean continueReading() {
        return false;
    }

    @Override
    public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
        return false;
    }

    @Override
    public void reset(ChannelConfig config) {}

    @Override
    public void incMessagesRead(int messages) {}

    @Override
    public void readComplete() {}
}
