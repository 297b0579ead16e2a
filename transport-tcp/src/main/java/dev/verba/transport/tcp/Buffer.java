package dev.verba.transport.tcp;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.memory.Slab;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap memory, by address for the engine and as a {@link ByteBuf} for Netty. The view never frees the memory. Retain
 * it before lending it to Netty, which releases what it is given.
 *
 * @param slab what it lies in, if it is the {@link BufferPool}'s
 */
record Buffer(long address, ByteBuf view, @Nullable Slab slab) {
    /** {@return an empty buffer} It goes by address, so that any thread may use it whatever arena owns the memory. */
    static Buffer over(long address, int bytes) {
        return new Buffer(
                address,
                Unpooled.wrappedBuffer(NativeMemory.ALL.asSlice(address, bytes).asByteBuffer())
                        .clear(),
                null);
    }

    long readAddress() {
        return address + view.readerIndex();
    }

    long writeAddress() {
        return address + view.writerIndex();
    }

    void advanceWriter(int bytes) {
        view.writerIndex(view.writerIndex() + bytes);
    }
}
