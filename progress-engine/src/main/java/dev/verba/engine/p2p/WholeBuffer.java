package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap memory that one call sends or receives in many messages. While it is {@linkplain Loans#declare declared}, a card that
 * needs any part is given all of it, and keeps that until the call ends.
 */
public final class WholeBuffer implements UserMemory {
    /** Links that use different cards have different registrations. */
    private static final int MOST_HELD = 8;

    private final List<Registration> held = new ArrayList<>(0);
    private @Nullable Cursor part;
    private long address;
    long bytes;
    boolean writable;
    boolean refused;

    /**
     * Says which memory it is.
     *
     * @param anyPart a cursor on some of it, which stays open
     */
    public void cover(Cursor anyPart, long firstAddress, long length, boolean receivesAny) {
        part = anyPart;
        address = firstAddress;
        bytes = length;
        writable = receivesAny;
        refused = false;
    }

    boolean serves(Cursor data, long length, boolean writing) {
        long offset = data.rawAddress() - address;
        return !refused
                && part != null
                && data.sharesBufferWith(part)
                && offset >= 0
                && offset <= bytes - length
                && (writable || !writing);
    }

    /** Keeps what a message has had registered, which the transport might not. */
    void holdLike(Registration made, DirectAccess direct) {
        for (int i = 0; i < held.size(); i++) {
            if (held.get(i).key() == made.key()) {
                return;
            }
        }
        Registration again = held.size() < MOST_HELD ? direct.register(this, bytes, writable) : null;
        if (again != null) {
            held.add(again);
        }
    }

    void release() {
        while (!held.isEmpty()) {
            held.removeLast().release();
        }
    }

    @Override
    public long rawAddress() {
        return address;
    }

    @Override
    public @Nullable Object owner() {
        return part == null ? null : part.owner();
    }

    @Override
    public MemorySegment.@Nullable Scope scope() {
        return part == null ? null : part.scope();
    }
}
