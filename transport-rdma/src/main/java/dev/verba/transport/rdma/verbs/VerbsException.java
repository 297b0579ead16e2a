package dev.verba.transport.rdma.verbs;

import dev.verba.engine.os.Errno;

/** A call that the library, the kernel or the device refused. */
public final class VerbsException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errno;

    public VerbsException(String call, int errno, String meaning) {
        super(call + " failed: " + meaning + " (errno " + errno + ")");
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }

    /** {@return whether this is how the kernel refuses to pin memory} It says EPERM when the limit is zero. */
    public boolean mayBeLockedMemoryLimit() {
        return errno == Errno.ENOMEM || errno == Errno.EPERM;
    }
}
