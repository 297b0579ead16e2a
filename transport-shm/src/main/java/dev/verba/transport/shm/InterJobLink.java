package dev.verba.transport.shm;

import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A link to a rank of another job, which may outlive the mapping of that rank's mailbox. */
final class InterJobLink implements Link {
    private final ShmLink link;
    private final Arena mapping;
    private final int seat;
    private boolean open = true;

    InterJobLink(ShmLink link, Arena mapping, int seat) {
        this.link = link;
        this.mapping = mapping;
        this.seat = seat;
    }

    /** {@return the number under which the peer writes into this rank's mailbox} */
    int seat() {
        return seat;
    }

    @Override
    public String transportName() {
        return link.transportName();
    }

    @Override
    public boolean sharesMemory() {
        return true;
    }

    @Override
    public LinkLimits limits() {
        return link.limits();
    }

    @Override
    public long claim(int bytes) {
        return open ? link.claim(bytes) : FULL;
    }

    @Override
    public void commit() {
        link.commit();
    }

    @Override
    public @Nullable DirectAccess directAccess() {
        return link.directAccess();
    }

    void close() {
        open = false;
        mapping.close();
    }
}
