package dev.verba.engine.p2p;

import dev.verba.engine.memory.Slab;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message that no receive has taken yet: a copy of an eager one, or the announcement of another. */
public final class Arrival {
    /** Its place in the index under each pattern that has been asked for. */
    private final List<MatchIndex.Entry<Arrival>> entries = new ArrayList<>(1);

    private MatchIndex.@Nullable Entry<Arrival> entryBySend;

    long sequence;
    int peer;
    long context;
    int source;
    int tag;
    int stamp;
    long bytes;

    /** {@link MessageTransfer#NO_ID} for an eager message. */
    int sendId;

    long address;
    long key;
    int offer;
    int note;

    @Nullable
    Slab payload;

    Arrival() {}

    public int source() {
        return source;
    }

    public int stamp() {
        return stamp;
    }

    /** {@return the stamp that the sender gave, whatever label a tool has put in its place} */
    public int note() {
        return isEager() ? stamp : note;
    }

    public int tag() {
        return tag;
    }

    public long bytes() {
        return bytes;
    }

    boolean isEager() {
        return sendId == MessageTransfer.NO_ID;
    }

    long payloadAddress() {
        return payload == null ? 0 : payload.address();
    }

    MatchIndex.Entry<Arrival> entry(int index) {
        while (entries.size() <= index) {
            entries.add(new MatchIndex.Entry<>(this));
        }
        return entries.get(index);
    }

    MatchIndex.Entry<Arrival> entryBySend() {
        if (entryBySend == null) {
            entryBySend = new MatchIndex.Entry<>(this);
        }
        return entryBySend;
    }
}
