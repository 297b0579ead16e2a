package dev.verba.transport.rdma.verbs;

import java.util.List;

/** A host's RDMA devices. */
public interface Verbs {
    /** What {@link #lockedMemoryLimit} returns when nothing limits this process. */
    long UNLIMITED = Long.MAX_VALUE;

    List<String> deviceNames() throws VerbsException;

    Device open(String name) throws VerbsException;

    /** {@return how many bytes this process may pin, for queues and registrations together} */
    long lockedMemoryLimit();
}
