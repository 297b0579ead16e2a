package dev.verba.transport.rdma.strict;

import dev.verba.transport.rdma.verbs.Device;

/** What a kind of card can do. Messages are far shorter than real cards allow, so that tests reach the limit. */
@SuppressWarnings("ImmutableEnumChecker") // The attributes are a record of numbers.
public enum Profile {
    INFINIBAND(false, 4096, 188, 1 << 20, new Device.Attributes(true, 1, 32768, 4194303, 32767, 16, 16)),
    ROCE(true, 1024, 316, 1 << 20, new Device.Attributes(true, 1, 32768, 4194303, 32767, 16, 16)),
    /** No shared receive queue, no inline sends, short queues and few reads. */
    SMALL(true, 512, 0, 100_000, new Device.Attributes(true, 1, 20, 100, 0, 2, 4));

    final boolean ethernet;
    final int mtuBytes;
    final int inlineBytes;
    final long maxMessageBytes;
    final Device.Attributes attributes;

    Profile(boolean ethernet, int mtuBytes, int inlineBytes, long maxMessageBytes, Device.Attributes attributes) {
        this.ethernet = ethernet;
        this.mtuBytes = mtuBytes;
        this.inlineBytes = inlineBytes;
        this.maxMessageBytes = maxMessageBytes;
        this.attributes = attributes;
    }
}
