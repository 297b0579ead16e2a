package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** {@code struct ibv_comp_channel}: where queues announce completions, so that a thread can sleep until one comes. */
public final class CompletionChannel implements AutoCloseable {
    private final SharedLibrary library;
    private final long channel;
    private final EventDescriptor descriptor;
    private final MemorySegment getEvent;
    private final MemorySegment acknowledge;

    /** Two results: the queue, and its user's context. */
    private final MemorySegment event = Arena.ofAuto().allocate(JAVA_LONG, 2);

    CompletionChannel(SharedLibrary library, StructView context) throws VerbsException {
        this.library = library;
        getEvent = library.symbol("ibv_get_cq_event");
        acknowledge = library.symbol("ibv_ack_cq_events");
        channel = library.create("ibv_create_comp_channel", context.address());
        descriptor = new EventDescriptor(library, new StructView(Structs.COMP_CHANNEL, channel).getInt("fd"));
    }

    long address() {
        return channel;
    }

    public EventDescriptor descriptor() {
        return descriptor;
    }

    /** {@return whether an event was waiting} It is acknowledged, since until then closing its queue would wait. */
    public boolean takeEvent() {
        if (DataPath.call(getEvent, channel, event.address(), event.address() + Long.BYTES) != 0) {
            return false;
        }
        DataPath.call(acknowledge, event.get(JAVA_LONG, 0), 1, 0);
        return true;
    }

    @Override
    public void close() {
        library.call("ibv_destroy_comp_channel", channel);
    }
}
