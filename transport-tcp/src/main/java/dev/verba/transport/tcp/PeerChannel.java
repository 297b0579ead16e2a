package dev.verba.transport.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelId;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.HexFormat;

/** Netty's channel over a negotiated socket, which can also be read and flushed without asking the selector. */
final class PeerChannel extends NioSocketChannel {
    /** Netty's own ids look for a hardware address, and print a warning on a host that has none. */
    private record Id(int number) implements ChannelId {
        @Override
        public String asShortText() {
            return HexFormat.of().toHexDigits(number);
        }

        @Override
        public String asLongText() {
            return asShortText();
        }

        @Override
        public int compareTo(ChannelId other) {
            return asLongText().compareTo(other.asLongText());
        }
    }

    private final CaughtError caught;
    private final NettyLocals locals;
    private long progressBytes;

    PeerChannel(SocketChannel socket, CaughtError caught, NettyLocals locals) {
        super(socket);
        this.locals = locals;
        this.caught = caught;
        config().setKeepAlive(true);
        config().setAutoClose(false); // After a write fails, the peer's last frames are still there to be read.
    }

    @Override
    protected ChannelId newId() {
        return new Id(System.identityHashCode(this));
    }

    @Override
    protected int doReadBytes(ByteBuf into) throws Exception {
        try {
            return super.doReadBytes(into);
        } catch (Error e) {
            caught.error = e;
            throw e;
        }
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer unsent) throws Exception {
        try {
            super.doWrite(unsent);
        } catch (Error e) {
            caught.error = e;
            throw e;
        }
    }

    void readNow() {
        if (isOpen()) {
            unsafe().read();
        }
    }

    /** Queues a buffer's bytes for the next flush. The buffer stays the caller's. */
    @SuppressWarnings("FutureReturnValueIgnored") // A void promise sends its failure down the pipeline.
    void lend(ByteBuf bytes) {
        write(bytes.retain(), voidPromise());
    }

    /**
     * {@return whether the kernel has taken all the bytes} Nothing may be queued. This spares the usual frame the pipeline,
     * which is slow until the JIT has compiled it. What is left, and any error, is for the pipeline to deal with.
     */
    boolean writeAtOnce(ByteBuf bytes) {
        try {
            bytes.skipBytes(javaChannel().write(bytes.internalNioBuffer(bytes.readerIndex(), bytes.readableBytes())));
            return !bytes.isReadable();
        } catch (IOException _) {
            return false;
        }
    }

    void flushNow() {
        flush();
        locals.forget();
    }

    void retryFlush() {
        unsafe().forceFlush();
    }

    /** {@return whether the kernel has taken all that was flushed} Never true again once a write has failed. */
    boolean isDrained() {
        ChannelOutboundBuffer unsent = unsafe().outboundBuffer();
        return unsent != null && unsent.isEmpty();
    }

    /** {@return whether the kernel has taken more of a buffer that is still unfinished since the last call} */
    boolean hasProgressed() {
        ChannelOutboundBuffer unsent = unsafe().outboundBuffer();
        long before = progressBytes;
        progressBytes = unsent == null ? 0 : unsent.currentProgress();
        return progressBytes != before;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do about a close that fails.
    void closeNow() {
        close();
        locals.forget();
    }
}
