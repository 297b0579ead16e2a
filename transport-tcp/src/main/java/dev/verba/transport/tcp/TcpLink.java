package dev.verba.transport.tcp;

import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * One socket as a link. Netty's callbacks only note what happened. Frames are delivered after they return, so the sink
 * never runs inside Netty, which would swallow what it throws.
 */
final class TcpLink implements Link, DirectAccess {
    /** Below this, two copies cost less than the extra system calls and the frame that announces the end. */
    private static final long MIN_DIRECT_BYTES = 256 << 10;

    /** One busy link lets the others have their turn after this many reads. */
    private static final int MAX_READS_PER_POLL = 4;

    private final int peer;
    private final LinkLimits limits;
    private final ActiveLinks active;
    private final CaughtError caught;
    final PeerChannel channel;
    private final RegisteredRanges ranges = new RegisteredRanges();
    private final Coalescing coalescing;
    private final Sender sender;
    private final Receiver receiver;
    private boolean registered;
    private boolean hasUndelivered;
    private boolean reported;
    private @Nullable LinkFailure failure;

    /** Whether the link is among the active ones. */
    boolean listed;

    /** Runs on a helper thread, so it uses nothing that other links share. */
    TcpLink(
            int peer,
            SocketChannel socket,
            LinkLimits limits,
            BufferPool pool,
            ActiveLinks active,
            CaughtError caught,
            NettyLocals locals,
            TcpCounters counters) {
        this.peer = peer;
        this.limits = limits;
        this.active = active;
        this.caught = caught;
        this.channel = new PeerChannel(socket, caught, locals);
        this.coalescing = new Coalescing(socket);
        this.sender = new Sender(channel, pool, counters);
        this.receiver = new Receiver(peer, pool, ranges, counters);
        channel.config().setRecvByteBufAllocator(new InPlaceAllocator(receiver));
        channel.pipeline().addLast(new Events());
    }

    void register(PolledEventLoop loop) {
        registered = true;
        Throwable refusal = loop.register(channel).cause();
        if (refusal != null) {
            caught.keepAnyIn(refusal);
            abandon("cannot watch the socket: " + refusal);
        }
    }

    @Override
    public String transportName() {
        return TcpProvider.NAME;
    }

    @Override
    public LinkLimits limits() {
        return limits;
    }

    @Override
    public long claim(int bytes) {
        return isReady() ? sender.claim(bytes) : FULL;
    }

    /** A new link has no room until the transport's next poll has registered it. */
    private boolean isReady() {
        return registered && failure == null && !reported;
    }

    @Override
    public void commit() {
        boolean marked = coalescing.marks(sender.claimedBytes(), active.turns());
        sender.commit(marked);
        if (marked && sender.isIdle()) {
            coalescing.begin();
        }
        if (marked || !sender.isIdle()) {
            active.add(this);
        }
    }

    @Override
    public boolean isFlushed() {
        return sender.isIdle();
    }

    @Override
    public DirectAccess directAccess() {
        return this;
    }

    @Override
    public long minBytes() {
        return MIN_DIRECT_BYTES;
    }

    @Override
    public long bytesToRead(long messageBytes) {
        return 0;
    }

    @Override
    public Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        return ranges.register(address, bytes, writable);
    }

    @Override
    public boolean tryRead(Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        throw new UnsupportedOperationException("TCP links only write, as bytesToRead says");
    }

    @Override
    public boolean tryWrite(
            Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        if (!isReady() || sender.isWriting()) {
            return false;
        }
        coalescing.end();
        sender.start(new Sender.Write((RegisteredRanges.Range) local, address, rkey, peerAddress, bytes, done));
        active.add(this);
        return true;
    }

    void readNow() {
        channel.readNow();
    }

    /** Keeps Netty from sending memory that has been freed since the last poll. */
    void checkSource() {
        try {
            sender.checkSource();
        } catch (LinkFault fault) {
            abandon(fault.getMessage());
        }
    }

    /**
     * {@return the work done in delivering what was read, sending what waits, and reporting the link's end}
     *
     * @param retryFlush whether no selector will say when the socket has room
     */
    int attend(FrameSink sink, boolean retryFlush) {
        if (reported) {
            return 0;
        }
        coalescing.end();
        int work = receive(sink);
        if (receiver.takeMark()) {
            coalescing.acknowledge();
        }
        if (failure == null) {
            work += sender.advance(retryFlush);
        }
        if (!channel.isOpen() && !hasUndelivered) {
            caught.rethrow(); // It must not pass for a broken connection.
            reported = true;
            sink.onLinkFailure(
                    peer, failure == null ? new LinkFailure(true, "the TCP connection was closed") : failure);
            work++;
        }
        return work;
    }

    boolean needsAttention() {
        return !reported && (hasUndelivered || !sender.isIdle() || !channel.isOpen());
    }

    private int receive(FrameSink sink) {
        int reads = 0;
        try {
            while (hasUndelivered && reads++ < MAX_READS_PER_POLL) {
                receiver.deliver(sink);
                hasUndelivered = false;
                if (receiver.isInLongRecord()) {
                    channel.readNow();
                }
            }
            receiver.checkDestination();
        } catch (LinkFault fault) {
            abandon(fault.getMessage());
        }
        return reads;
    }

    private void abandon(@Nullable String reason) {
        failure = new LinkFailure(false, String.valueOf(reason));
        hasUndelivered = false;
        close();
        active.add(this);
    }

    /** Closes it, and tells nobody of anything more. */
    void release() {
        reported = true;
        close();
    }

    void close() {
        if (registered) {
            channel.closeNow();
        } else {
            channel.unsafe().closeForcibly();
        }
    }

    private final class Events extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            ((ByteBuf) bytes).release();
            hasUndelivered = true;
            active.add(TcpLink.this);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            if (receiver.isInLongRecord()) {
                active.add(TcpLink.this); // Nothing is read into freed memory, and that must not pass unseen.
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            active.add(TcpLink.this);
        }

        /** After an I/O error the channel is read to its end, and then closes by itself. */
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            caught.keepAnyIn(cause);
            if (failure != null || cause instanceof ClosedChannelException) {
                return;
            }
            if (cause instanceof IOException) {
                Throwable root = cause.getCause() == null ? cause : cause.getCause();
                failure = new LinkFailure(true, "the TCP connection broke: " + root.getMessage());
            } else {
                abandon("the TCP connection failed: " + cause);
            }
        }
    }
}
