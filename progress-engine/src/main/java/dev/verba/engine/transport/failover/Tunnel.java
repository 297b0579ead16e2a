package dev.verba.engine.transport.failover;

import static dev.verba.datatype.memory.NativeMemory.getInt;
import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.putInt;
import static dev.verba.datatype.memory.NativeMemory.putLong;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Resumable;
import dev.verba.engine.transport.Resumable.Unfinished;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries a link's frames and direct transfers in the frames of a link that knows none of its keys. The peer's polls then do what
 * its card did. A record may span several of the carrier's frames, and never shares one.
 *
 * <pre>
 * record  [length of the body: 4] [kind: 4] body
 * FRAME   the frame
 * WRITE   [key: 8] [address: 8] bytes
 * READ    [key: 8] [address: 8] [length: 8]
 * ANSWER  the next bytes of the oldest read
 * </pre>
 */
final class Tunnel implements Link {
    private static final int KIND = 4;
    private static final int HEADER_BYTES = 8;
    private static final int ADDRESS = 8;
    private static final int AFTER_ADDRESS = 16;
    private static final int READ_BYTES = 24;

    private static final int FRAME = 0;
    private static final int WRITE = 1;
    private static final int READ = 2;
    private static final int ANSWER = 3;

    /** A new transfer has to wait while so many are under way. */
    private static final int MOST_TRANSFERS = 64;

    /** A read of the peer's that has yet to be answered. */
    private record Asked(long key, long address, long bytes) {}

    private final int peer;
    private final Resumable keys;
    private final int longestBodyBytes;
    private final Backlog backlog;
    private final ArrayDeque<Unfinished> unsent;
    private final ArrayDeque<Unfinished> reading = new ArrayDeque<>();
    private final ArrayDeque<Asked> asked = new ArrayDeque<>();
    private Link carrier;
    private LinkLimits limits;

    // How far the first of each queue has got.
    private long bytesWritten;
    private long bytesRead;
    private long bytesAnswered;

    // For records that are longer than the carrier's frames.
    private @Nullable MemorySegment outgoing;
    private @Nullable MemorySegment incoming;
    private int claimedAside;
    private int bytesGathered;

    private boolean refused;

    /** Takes over the frames and transfers that wait. Until it is given a carrier, it has no room. */
    Tunnel(int peer, Resumable keys, Gap gap, Backlog backlog, ArrayDeque<Unfinished> unsent) {
        this.peer = peer;
        this.keys = keys;
        this.backlog = backlog;
        this.unsent = unsent;
        carrier = gap;
        limits = gap.limits();
        longestBodyBytes = limits.maxFrameBytes();
        backlog.replaceAll(frame -> {
            MemorySegment record = MemorySegment.ofArray(new byte[HEADER_BYTES + (int) frame.byteSize()]);
            record.set(JAVA_INT_UNALIGNED, 0, (int) frame.byteSize());
            record.set(JAVA_INT_UNALIGNED, KIND, FRAME);
            record.asSlice(HEADER_BYTES).copyFrom(frame);
            return record;
        });
    }

    void runOn(Link link) {
        carrier = link;
        int fragmentBytes = Math.max(LinkLimits.HEADER_BYTES, link.limits().maxFragmentBytes() - HEADER_BYTES);
        limits = new LinkLimits(
                limits.eagerBytes(), limits.minFragmentBytes(), Math.min(limits.maxFragmentBytes(), fragmentBytes));
    }

    @Override
    public String transportName() {
        return carrier.transportName();
    }

    @Override
    public LinkLimits limits() {
        return limits;
    }

    /** It also takes what the first link's limits allowed, which the engine may have planned by. */
    @Override
    public long claim(int bytes) {
        return claim(FRAME, bytes);
    }

    private long claim(int kind, int bodyBytes) {
        if (!backlog.isEmpty() || carrier instanceof Gap) {
            return FULL;
        }
        int bytes = HEADER_BYTES + bodyBytes;
        claimedAside = bytes > carrier.limits().maxFrameBytes() ? bytes : 0;
        if (claimedAside > 0 && outgoing == null) {
            outgoing = newRecord();
        }
        long record = claimedAside > 0 ? Objects.requireNonNull(outgoing).address() : carrier.claim(bytes);
        if (record == FULL) {
            return FULL;
        }
        putInt(record, bodyBytes);
        putInt(record + KIND, kind);
        return record + HEADER_BYTES;
    }

    private MemorySegment newRecord() {
        return Arena.ofAuto().allocate(HEADER_BYTES + longestBodyBytes);
    }

    @Override
    public void commit() {
        if (claimedAside == 0) {
            carrier.commit();
        } else {
            backlog.add(MemorySegment.ofArray(
                    Objects.requireNonNull(outgoing).asSlice(0, claimedAside).toArray(JAVA_BYTE)));
            var _ = backlog.sendOn(carrier);
        }
    }

    @Override
    public boolean isFlushed() {
        return backlog.isEmpty() && carrier.isFlushed();
    }

    boolean tryStart(Unfinished transfer) {
        return unsent.size() + reading.size() < MOST_TRANSFERS && unsent.add(transfer);
    }

    boolean hasWork() {
        return !backlog.isEmpty() || !unsent.isEmpty() || !asked.isEmpty();
    }

    /** {@return whether the peer has named memory that no key allows it} */
    boolean hasRefused() {
        return refused;
    }

    /** {@return the work done in sending what waits} */
    int push() {
        int work = backlog.sendOn(carrier);
        for (boolean moved = true; moved && !refused; work += moved ? 1 : 0) {
            // Answers and transfers take turns, so that neither starves.
            moved = tryAnswering();
            moved |= tryTransferring();
        }
        return work;
    }

    private boolean tryAnswering() {
        Asked read = asked.peekFirst();
        if (read == null) {
            return false;
        }
        int bytes = (int) Math.min(read.bytes() - bytesAnswered, limits.maxFragmentBytes());
        long body = allows(read.key(), read.address(), read.bytes(), false) ? claim(ANSWER, bytes) : FULL;
        if (body == FULL) {
            return false;
        }
        NativeMemory.copy(read.address() + bytesAnswered, body, bytes);
        commit();
        bytesAnswered += bytes;
        if (bytesAnswered == read.bytes()) {
            bytesAnswered = 0;
            asked.removeFirst();
        }
        return true;
    }

    private boolean tryTransferring() {
        Unfinished transfer = unsent.peekFirst();
        if (transfer == null) {
            return false;
        }
        int bytes = (int) Math.min(transfer.bytes() - bytesWritten, limits.maxFragmentBytes());
        long body = transfer.read() ? claim(READ, READ_BYTES) : claim(WRITE, AFTER_ADDRESS + bytes);
        if (body == FULL) {
            return false;
        }
        putLong(body, transfer.key());
        putLong(body + ADDRESS, transfer.peerAddress() + bytesWritten);
        if (transfer.read()) {
            putLong(body + AFTER_ADDRESS, transfer.bytes());
            commit();
            reading.addLast(unsent.removeFirst());
            return true;
        }
        NativeMemory.copy(transfer.address() + bytesWritten, body + AFTER_ADDRESS, bytes);
        commit();
        bytesWritten += bytes;
        if (bytesWritten == transfer.bytes()) {
            bytesWritten = 0;
            unsent.removeFirst().done().transferred();
        }
        return true;
    }

    /** Takes one of the carrier's frames. */
    void onFrame(long address, int bytes, FrameSink sink) {
        if (bytesGathered == 0 && bytes == HEADER_BYTES + getInt(address)) {
            onRecord(address, sink);
            return;
        }
        if (incoming == null) {
            incoming = newRecord();
        }
        MemorySegment.copy(NativeMemory.ALL, address, incoming, bytesGathered, bytes);
        bytesGathered += bytes;
        if (bytesGathered == HEADER_BYTES + getInt(incoming.address())) {
            bytesGathered = 0;
            onRecord(incoming.address(), sink);
        }
    }

    private void onRecord(long record, FrameSink sink) {
        int bytes = getInt(record);
        long body = record + HEADER_BYTES;
        if (refused) {
            return;
        }
        switch (getInt(record + KIND)) {
            case FRAME -> sink.onFrame(peer, body, bytes);
            case WRITE -> {
                if (allows(getLong(body), getLong(body + ADDRESS), bytes - AFTER_ADDRESS, true)) {
                    NativeMemory.copy(body + AFTER_ADDRESS, getLong(body + ADDRESS), bytes - AFTER_ADDRESS);
                }
            }
            case READ ->
                asked.addLast(new Asked(getLong(body), getLong(body + ADDRESS), getLong(body + AFTER_ADDRESS)));
            case ANSWER -> onAnswer(body, bytes);
            default -> throw new IllegalStateException("a tunnel has a record of kind " + getInt(record + KIND));
        }
    }

    private void onAnswer(long body, int bytes) {
        Unfinished read = reading.getFirst();
        Objects.checkFromIndexSize(bytesRead, bytes, read.bytes());
        NativeMemory.copy(body, read.address() + bytesRead, bytes);
        bytesRead += bytes;
        if (bytesRead == read.bytes()) {
            bytesRead = 0;
            reading.removeFirst().done().transferred();
        }
    }

    /** As on a card, an access of no bytes needs no key. */
    private boolean allows(long key, long address, long bytes, boolean writing) {
        refused |= bytes != 0 && !keys.permits(key, address, bytes, writing);
        return !refused;
    }
}
