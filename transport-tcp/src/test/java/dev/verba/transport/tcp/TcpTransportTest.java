package dev.verba.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultFileRegion;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to TCP, with the test at the other end of the socket; with and without the selector. */
@ParameterizedClass(name = "{0} links")
@ValueSource(ints = {1, TcpTransport.MAX_LINKS_WITHOUT_SELECTOR + 1})
class TcpTransportTest {
    @Parameter
    int linkCount;

    private final Diagnostics diagnostics = new Diagnostics(0, System.err::println);
    private final List<SocketChannel> farEnds = new ArrayList<>();
    private final List<byte[]> frames = new ArrayList<>();
    private final List<LinkFailure> failures = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private SocketTransport transport;
    private Link link;
    private DirectAccess direct;
    private SocketChannel far;
    private boolean sinkThrows;

    private final FrameSink sink = new FrameSink() {
        @Override
        public void onFrame(int peer, long address, int bytes) {
            assertEquals(List.of(), failures, "a frame after the failure");
            frames.add(NativeMemory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE));
            if (sinkThrows) {
                throw new IllegalStateException("from the sink");
            }
        }

        @Override
        public void onLinkFailure(int peer, LinkFailure failure) {
            failures.add(failure);
        }
    };

    @BeforeEach
    void connect() throws Exception {
        transport = (SocketTransport) new TcpProvider()
                .open(new TransportContext(new ThreadJob(1).bootstrap(0), Params.of(Map.of()), diagnostics));
        for (int i = 0; i < linkCount; i++) {
            addLink();
        }
    }

    private void addLink() throws Exception {
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            far = SocketChannel.open(server.getLocalAddress()).setOption(StandardSocketOptions.TCP_NODELAY, true);
            far.configureBlocking(false);
            farEnds.add(far);
            SocketChannel near = server.accept();
            link = transport.negotiate(farEnds.size(), new Negotiation() {
                @Override
                public byte[] exchange(byte[] message) {
                    throw new AssertionError("TCP has nothing to say");
                }

                @Override
                public SocketChannel takeSocket() {
                    return near;
                }
            });
        }
        direct = link.directAccess();
        transport.poll(sink);
    }

    @AfterEach
    void close() throws IOException {
        transport.close();
        for (SocketChannel socket : farEnds) {
            socket.close();
        }
    }

    private void pollUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            assertFalse(Thread.interrupted(), "timed out");
            if (transport.poll(sink) == 0) {
                LockSupport.parkNanos(1000);
            }
        }
    }

    private LinkFailure onlyFailure() {
        pollUntil(() -> !failures.isEmpty());
        IntStream.range(0, 20).forEach(_ -> transport.poll(sink));
        assertEquals(0, transport.poll(sink));
        assertEquals(1, failures.size());
        assertEquals(Link.FULL, link.claim(1));
        return failures.getFirst();
    }

    private byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private static ByteBuffer stream() {
        return ByteBuffer.allocate(1 << 20).order(ByteOrder.nativeOrder());
    }

    private static ByteBuffer frame(ByteBuffer stream, byte[] bytes) {
        return stream.putInt(Wire.FRAME).putInt(bytes.length).put(bytes);
    }

    private static ByteBuffer writeHeader(ByteBuffer stream, long key, long address, int bytes) {
        int end = stream.position() + Wire.WRITE_HEADER_BYTES;
        return stream.putInt(Wire.WRITE)
                .putInt(bytes)
                .putLong(key)
                .putLong(address)
                .position(end);
    }

    private void feed(ByteBuffer stream) throws IOException {
        assertEquals(stream.position(), far.write(stream.flip()));
    }

    @Test
    void anErrorInsideNettysPipelineComesOutOfThePoll() throws IOException {
        Error error = new StackOverflowError();
        ((TcpLink) link).channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object bytes) {
                throw error;
            }
        });
        feed(frame(stream(), randomBytes(9)));
        assertSame(error, assertThrows(Error.class, () -> pollUntil(() -> !failures.isEmpty())));
    }

    @Test
    void anErrorInsideNettysWriteComesOutOfThePoll() {
        Error error = new InternalError("a fault occurred in an unsafe memory access operation");
        var _ = ((TcpLink) link).channel.writeAndFlush(new DefaultFileRegion(new File("unread"), 0, 1) {
            @Override
            public long transferTo(WritableByteChannel target, long position) {
                throw error;
            }
        });
        assertSame(error, assertThrows(Error.class, () -> transport.poll(sink)));
        assertEquals(List.of(), failures);
    }

    @Test
    void aRunOfShortFramesIsMarkedAndArrivesWithoutAnotherPoll() throws IOException {
        int count = 3 * Coalescing.FRAMES_TO_BEGIN;
        ByteBuffer expected = stream();
        for (int i = 1; i <= count; i++) {
            NativeMemory.putInt(link.claim(Integer.BYTES), i);
            link.commit();
            assertTrue(link.isFlushed());
            expected.putInt(i < Coalescing.FRAMES_TO_BEGIN ? Wire.FRAME : Wire.MARKED_FRAME);
            expected.putInt(Integer.BYTES).putInt(i);
        }
        ByteBuffer arrived = stream().limit(expected.position());
        far.configureBlocking(true);
        while (arrived.hasRemaining()) {
            assertTrue(far.read(arrived) > 0);
        }
        assertEquals(expected.flip(), arrived.flip());

        feed(arrived.position(arrived.limit()));
        pollUntil(() -> frames.size() == count);
        assertEquals(List.of(), failures);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 50, 9000, 100_000})
    void theStreamMayBeCutAnywhere(int maxPieceBytes) throws IOException {
        MemorySegment memory = Arena.ofAuto().allocate(1 << 20);
        long key = direct.register(memory.address(), memory.byteSize(), memory.scope(), true)
                .key();
        ByteBuffer stream = stream();
        ByteBuffer written = ByteBuffer.allocate(1 << 20);
        List<byte[]> expected = new ArrayList<>();
        int[] sizes = {1, 8184, 8185, 5, 17_000, 16, 9000, 7};
        for (int i = 0; i < (maxPieceBytes < 100 ? 8 : 60); i++) {
            byte[] data = randomBytes(sizes[random.nextInt(sizes.length)]);
            writeHeader(stream, key, memory.address() + written.position(), data.length)
                    .put(data);
            written.put(data);
            expected.add(randomBytes(sizes[i % sizes.length]));
            frame(stream, expected.getLast());
        }
        int end = stream.position();
        for (stream.flip(); stream.position() < end; transport.poll(sink)) {
            far.write(stream.limit(Math.min(end, stream.position() + 1 + random.nextInt(maxPieceBytes))));
        }
        pollUntil(() -> frames.size() == expected.size());
        assertArrayEquals(expected.toArray(), frames.toArray());
        assertArrayEquals(written.array(), memory.toArray(JAVA_BYTE));
    }

    @ParameterizedTest(name = "reset: {0}")
    @ValueSource(booleans = {false, true})
    void anEndedPeerIsReportedOnceAfterItsFramesEvenIfAWriteFailsFirst(boolean reset) throws IOException {
        ByteBuffer stream = stream();
        IntStream.range(0, 3).forEach(_ -> frame(stream, randomBytes(9000)));
        feed(stream.putInt(Wire.FRAME));
        far.setOption(StandardSocketOptions.SO_LINGER, reset ? 0 : -1).close();
        for (int i = 0; i < 3 && link.claim(1) != Link.FULL; i++) {
            link.commit();
        }
        assertTrue(onlyFailure().peerMayBeDead());
        assertEquals(3, frames.size());
    }

    @Test
    void aPeerThatClosesAnIdleLinkIsReported() throws IOException {
        far.close();
        assertEquals(new LinkFailure(true, "the TCP connection was closed"), onlyFailure());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1, Wire.MAX_FRAME_BYTES + 1, Integer.MAX_VALUE})
    void anImpossibleLengthEndsTheLink(int bytes) throws IOException {
        feed(stream().putInt(Wire.FRAME).putInt(bytes));
        assertTrue(onlyFailure().reason().contains("corrupt"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"before", "after", "far after", "wrong key", "read-only", "released"})
    void aWriteOutsideWhatIsRegisteredTouchesNothing(String fault) throws IOException {
        MemorySegment memory = Arena.ofAuto().allocate(300);
        long start = memory.address() + 100;
        Registration range = direct.register(start, 100, memory.scope(), !fault.equals("read-only"));
        if (fault.equals("released")) {
            range.release();
        }
        long address = Map.of("before", start - 1, "after", start + 51, "far after", Long.MAX_VALUE - 9)
                .getOrDefault(fault, start);
        long key = fault.equals("wrong key") ? range.key() + 1 : range.key();
        feed(writeHeader(stream(), key, address, 50).put(randomBytes(50)));
        assertTrue(onlyFailure().reason().contains("not registered"));
        assertArrayEquals(new byte[300], memory.toArray(JAVA_BYTE));
    }

    @Test
    void memoryReleasedHalfWayIsWrittenNoFurther() throws IOException {
        MemorySegment memory = Arena.ofAuto().allocate(100);
        Registration range = direct.register(memory.address(), 100, memory.scope(), true);
        long key = range.key();
        feed(writeHeader(stream(), key, memory.address(), 100).put((byte) 1));
        pollUntil(() -> memory.get(JAVA_BYTE, 0) == 1);
        range.release();
        feed(stream().put(randomBytes(99)));
        assertTrue(onlyFailure().reason().contains("freed"));
        assertArrayEquals(new byte[99], memory.asSlice(1).toArray(JAVA_BYTE));
    }

    @Test
    void memoryReleasedWhileItIsSentEndsTheLink() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(64 << 20);
            Registration range = direct.register(memory.address(), memory.byteSize(), memory.scope(), false);
            assertTrue(direct.tryWrite(range, memory.address(), 1, 0, memory.byteSize(), () -> {
                throw new AssertionError("completed");
            }));
            transport.poll(sink);
            assertFalse(link.isFlushed());
            range.release();
        }
        assertTrue(onlyFailure().reason().contains("freed"));
    }

    @Test
    void whatTheSinkThrowsReachesTheCallerAndLosesNoFrame() throws IOException {
        byte[][] expected = {randomBytes(9000), randomBytes(5), randomBytes(6)};
        feed(frame(frame(frame(stream(), expected[0]), expected[1]), expected[2]));
        sinkThrows = true;
        for (int i = 0; i < expected.length; i++) {
            assertThrows(IllegalStateException.class, () -> pollUntil(() -> false));
        }
        assertEquals(
                0, IntStream.range(0, 3).map(_ -> transport.poll(sink)).min().orElseThrow());
        assertArrayEquals(expected, frames.toArray());
    }

    @Test
    void linksThatTakeTurnsShareOneBuffer() throws Exception {
        for (int i = 1; i <= 100; i++) {
            addLink();
            link.claim(20_000);
            link.commit();
            feed(frame(stream(), randomBytes(20_000)));
            int count = i;
            pollUntil(() -> frames.size() == count && link.isFlushed());
        }
        assertTrue(diagnostics.counter("tcp_pool_bytes").value() < 100_000);
    }
}
