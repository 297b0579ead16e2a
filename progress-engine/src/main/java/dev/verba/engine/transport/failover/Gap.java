package dev.verba.engine.transport.failover;

import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkLimits;

/** Stands for the link that is still to come, and has no room. */
record Gap(String transportName, LinkLimits limits) implements Link {
    @Override
    public long claim(int bytes) {
        return FULL;
    }

    @Override
    public void commit() {
        throw new IllegalStateException("nothing has been claimed");
    }

    @Override
    public boolean isFlushed() {
        return false;
    }
}
