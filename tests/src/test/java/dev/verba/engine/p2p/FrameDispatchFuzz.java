package dev.verba.engine.p2p;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.Trouble;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Network;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Whatever frames a peer sends to a rank with sends and receives pending, they are acted on within the user's buffers,
 * or refused with an {@link IllegalStateException}. The input is frames, each after one byte with its length.
 */
public final class FrameDispatchFuzz implements Network, Link, Trouble {
    private static final int PEER = 1;
    private static final int TRANSFERS = 2;
    private static final int BUFFER_BYTES = 100;
    private static final int MAX_POLLS = 100;
    private static final byte GUARD = 0x5A;
    private static final LinkLimits LIMITS = new LinkLimits(8, 8, 16);

    /** Each buffer lies between guards of its own size. */
    private static final MemorySegment MEMORY = Arena.global().allocate((4L * TRANSFERS + 1) * BUFFER_BYTES);

    private static final MemorySegment INCOMING = Arena.global().allocate(256);
    private static final MemorySegment OUTGOING = Arena.global().allocate(LIMITS.maxFrameBytes());

    private final ByteBuffer frames;

    private FrameDispatchFuzz(byte[] input) {
        frames = ByteBuffer.wrap(input);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        MEMORY.fill(GUARD);
        FrameDispatchFuzz peer = new FrameDispatchFuzz(input);
        Diagnostics diagnostics = new Diagnostics(0, _ -> {});
        Progress progress = new Progress(new EngineLock(), new BackoffIdlePolicy(true, System::nanoTime), diagnostics);
        try (var messenger = new Messenger(progress, peer, 0, 2, Params.of(Map.of()), diagnostics, peer)) {
            peer.run(messenger);
        } catch (IllegalStateException refusal) {
            assertTrue(refusal.getMessage().matches("a (frame|fragment) .*"), refusal::toString);
        }
        for (long guard = 0; guard < MEMORY.byteSize(); guard += 2 * BUFFER_BYTES) {
            assertEquals(-1, MEMORY.asSlice(guard, BUFFER_BYTES).mismatch(MEMORY.asSlice(0, BUFFER_BYTES)));
        }
    }

    private void run(Messenger messenger) {
        List<MessageTransfer> transfers = new ArrayList<>();
        List<Receive> receives = new ArrayList<>();
        for (int i = 0; i < TRANSFERS; i++) {
            Send send = messenger.newSend();
            send.address(PEER, 0, 0, i, 0, false);
            receives.add(messenger.newReceive());
            receives.getLast().address(0, Messenger.ANY, i == 0 ? 0 : Messenger.ANY);
            transfers.addAll(List.of(send, receives.getLast()));
        }
        for (int i = 0; i < transfers.size(); i++) {
            transfers.get(i).data().openNative(MEMORY.address() + (2L * i + 1) * BUFFER_BYTES, BUFFER_BYTES);
        }
        // The last receive is posted late, so that it meets an unexpected message.
        transfers.subList(0, transfers.size() - 1).forEach(MessageTransfer::start);
        transfers.getFirst().cancel();
        settle(messenger);
        transfers.getLast().start();
        settle(messenger);
        assertEquals(transfers.stream().filter(transfer -> !transfer.isMet()).count(), messenger.pendingTransfers());
        receives.forEach(
                receive -> assertTrue(receive.receivedBytes() >= 0 && receive.receivedBytes() <= BUFFER_BYTES));
    }

    private void settle(Messenger messenger) {
        for (int polls = -frames.remaining(); messenger.progress().poll(); polls++) {
            assertTrue(polls < MAX_POLLS, "it sends for ever");
        }
    }

    @Override
    public int poll(FrameSink sink) {
        if (frames.remaining() < 2) {
            return 0;
        }
        byte[] frame = new byte[Math.clamp(Byte.toUnsignedInt(frames.get()), 1, frames.remaining())];
        frames.get(frame);
        MemorySegment.copy(frame, 0, INCOMING.fill((byte) 0), JAVA_BYTE, 0, frame.length);
        sink.onFrame(PEER, INCOMING.address(), frame.length);
        return 1;
    }

    @Override
    public long claim(int bytes) {
        assertTrue(bytes > 0 && bytes <= LIMITS.maxFrameBytes(), "a frame of " + bytes + " bytes");
        return OUTGOING.address();
    }

    @Override
    public void commit() {}

    @Override
    public Link link(int peer) {
        return this;
    }

    @Override
    public String transportName() {
        return "fuzz";
    }

    @Override
    public LinkLimits limits() {
        return LIMITS;
    }

    @Override
    public void linkFailed(int peer, LinkFailure failure) {
        throw new AssertionError(failure);
    }

    @Override
    public void broken(Throwable error) {
        throw new AssertionError(error);
    }

    @Override
    public void outOfStep(String text) {
        throw new AssertionError(text);
    }

    @Override
    public void close() {}
}
