package dev.verba.transport.rdma.verbs;

import dev.verba.engine.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** The file descriptor of a channel or a device, which becomes readable when an event waits there. */
public final class EventDescriptor {
    private final int number;
    private final MemorySegment poll;
    private final MemorySegment request = Arena.ofAuto().allocate(CmStructs.POLLFD);

    /** From now on, taking an event from an empty channel fails instead of waiting. */
    EventDescriptor(SharedLibrary library, int number) {
        this.number = number;
        poll = library.symbol("poll");
        Libc.fcntl.call(number, Cma.F_SETFL, Cma.O_NONBLOCK);
        new StructView(CmStructs.POLLFD, request.address()).set("fd", number).set("events", Cma.POLLIN);
    }

    public int number() {
        return number;
    }

    /**
     * {@return whether an event may have come} It may return early. Any thread may call this at any time, even after the
     * channel is closed, but closing does not end the wait.
     */
    public boolean await(int millis) {
        try {
            return DataPath.call(poll, request.address(), 1, millis) > 0;
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
