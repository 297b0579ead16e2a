package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.SharedReceiveQueue;
import dev.verba.transport.rdma.verbs.VerbsException;

/** A card's shared receive queue. It grows with the links, so that each has a few buffers that no other can take. */
final class SharedReceives implements AutoCloseable {
    private static final int EARLY_LINKS = 64;
    private static final int EARLY_FLOOR = 6;
    private static final int LATE_FLOOR = 2;
    private static final int BUFFERS_A_BLOCK = 64;

    private final ProtectionDomain domain;
    private final int access;
    private final int frameBytes;
    private final int mostBuffers;
    private final Teardown blocks = new Teardown();
    private final SharedReceiveQueue queue;
    private final ReceiveBuffers buffers;
    private final ReceiveWindows windows;

    SharedReceives(ProtectionDomain domain, int access, int frameBytes, int firstBuffers, int mostBuffers)
            throws VerbsException {
        this.domain = domain;
        this.access = access;
        this.frameBytes = frameBytes;
        this.mostBuffers = mostBuffers;
        queue = domain.createSharedReceiveQueue(mostBuffers);
        buffers = new ReceiveBuffers(queue, WorkId.NO_LINK, frameBytes, firstBuffers, mostBuffers);
        try {
            buffers.add(allocate(firstBuffers));
        } catch (VerbsException e) {
            close();
            throw e;
        }
        windows = new ReceiveWindows(buffers.usable(), buffers.usable() * 3 / 4);
    }

    private PinnedMemory allocate(int count) throws VerbsException {
        PinnedMemory memory = PinnedMemory.allocate(domain, (long) count * frameBytes, access);
        blocks.add(memory::close);
        return memory;
    }

    /** {@return the window of a new link} If no more can be pinned, its floor is promised all the same. */
    synchronized ReceiveWindows.Window admit() throws VerbsException {
        boolean roomy = mostBuffers >= 2 * EARLY_LINKS * EARLY_FLOOR;
        int floor = roomy && windows.count() < EARLY_LINKS ? EARLY_FLOOR : LATE_FLOOR;
        if (!windows.hasRoomFor(floor) && buffers.count() < mostBuffers) {
            PinnedMemory memory;
            try {
                memory = allocate(Math.min(BUFFERS_A_BLOCK, mostBuffers - buffers.count()));
            } catch (VerbsException _) {
                return windows.open(floor);
            }
            buffers.add(memory);
            windows.growTo(buffers.usable());
        }
        return windows.open(floor);
    }

    SharedReceiveQueue queue() {
        return queue;
    }

    ReceiveBuffers buffers() {
        return buffers;
    }

    @Override
    public void close() {
        queue.close();
        blocks.close();
    }
}
