package dev.verba.transport.rdma.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Errno;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * {@code struct rdma_event_channel}. Taking an event may change its id's queue pair, so a channel and all its ids are used
 * by one thread at a time. No call waits for the network.
 */
public final class EventChannel implements AutoCloseable {
    /**
     * An acknowledged {@code struct rdma_cm_event}.
     *
     * @param status 0, minus an errno, or the reason for a rejection
     * @param id a new one if this is a request to connect, and then there is a listener
     * @param privateData what the peer sent along, padded with zeros; on the heap
     */
    public record Event(
            int type, int status, ConnectionId id, @Nullable ConnectionId listener, ByteBuffer privateData) {}

    private final SharedLibrary library;
    private final long channel;
    private final EventDescriptor descriptor;

    EventChannel(SharedLibrary library) throws VerbsException {
        this.library = library;
        channel = library.create("rdma_create_event_channel");
        descriptor = new EventDescriptor(library, new StructView(CmStructs.EVENT_CHANNEL, channel).getInt("fd"));
    }

    public EventDescriptor descriptor() {
        return descriptor;
    }

    public ConnectionId createId(int portSpace) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(JAVA_LONG);
            library.check("rdma_create_id", channel, id.address(), 0, portSpace);
            return new ConnectionId(library, id.get(JAVA_LONG, 0));
        }
    }

    /** {@return the next event, if one is waiting} */
    public @Nullable Event takeEvent() throws VerbsException {
        StructView event;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pointer = arena.allocate(JAVA_LONG);
            library.check("rdma_get_cm_event", channel, pointer.address());
            event = new StructView(CmStructs.EVENT, pointer.get(JAVA_LONG, 0));
        } catch (VerbsException e) {
            if (e.errno() == Errno.EAGAIN) {
                return null;
            }
            throw e;
        }
        try {
            long listener = event.get("listen_id");
            MemorySegment privateData = NativeMemory.ALL.asSlice(
                    event.get("param.conn.private_data"), event.get("param.conn.private_data_len"));
            return new Event(
                    event.getInt("event"),
                    event.getInt("status"),
                    new ConnectionId(library, event.get("id")),
                    listener == 0 ? null : new ConnectionId(library, listener),
                    ByteBuffer.wrap(privateData.toArray(JAVA_BYTE)));
        } finally {
            library.call("rdma_ack_cm_event", event.address()); // Until then, closing its id would wait.
        }
    }

    @Override
    public void close() {
        library.call("rdma_destroy_event_channel", channel);
    }
}
